"""Reading a ReLU network with one hidden layer from the files that people save. Nothing is ever unpickled."""
