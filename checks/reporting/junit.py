"""The results of `shallowcheck conform` as JUnit XML, with a test case for each check."""

import re
from xml.etree import ElementTree

from checks.reporting.conformance import UNEXPECTED_PASS, failure_text, family, headline, rerun_command
from checks.reporting.terminal import printable
from checks.results.conformance import CheckResult, CheckStatus, Conformance

_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def junit_xml(run: Conformance) -> bytes:
    suite = ElementTree.Element("testsuite", name=_text(run.adapter))
    suite.extend(_test_case(run, check) for check in run.checks)
    if run.status == "undecided":
        # A reader of the XML alone would otherwise take a run that judged nothing for a pass.
        whole = ElementTree.SubElement(suite, "testcase", classname="conform", name="run")
        ElementTree.SubElement(whole, "error", message=_text(headline(run)))
    suite.set("tests", str(len(suite)))
    for count, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"*/{tag}"))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _test_case(run: Conformance, check: CheckResult) -> ElementTree.Element:
    case = ElementTree.Element("testcase", classname=f"conform.{family(check)}", name=check.id)
    if example := check.counterexample:
        tag, prefix = ("failure", "") if check.status is CheckStatus.FAILED else ("skipped", "expected failure: ")
        detail = ElementTree.SubElement(case, tag, message=_text(prefix + example.message))
        detail.text = _text(failure_text(check, rerun_command(run, check)))
    elif check.unexpected_pass:
        ElementTree.SubElement(case, "failure", message=UNEXPECTED_PASS)
    elif check.status is CheckStatus.UNSUPPORTED:
        ElementTree.SubElement(case, "skipped", message=_text(check.note))
    return case


def _text(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", printable(text))
