import subprocess
import sys

import pytest
from excel import Excel, install
from windows import ROOT


@pytest.fixture(scope="session")
def workbook(tmp_path_factory):
    """The generated workbook, in a folder with its DLLs."""
    built = tmp_path_factory.mktemp("built") / "gridrules.xlsm"
    subprocess.run([sys.executable, ROOT / "bindings/vba/build_workbook.py", built], check=True)
    return install(built, tmp_path_factory.mktemp("installed"))


@pytest.fixture(scope="session")
def shared_excel(workbook):
    with Excel(workbook) as excel:
        yield excel


@pytest.fixture
def excel(shared_excel):
    """One open workbook serves all, as opening is slow. A message box must be expected."""
    shared_excel.windows.excel_in_front = True
    shared_excel.windows.keys_down.clear()
    yield shared_excel
    assert shared_excel.take_messages() == []
