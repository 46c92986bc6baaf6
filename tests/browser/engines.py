"""Firefox and WebKit as Debian builds them. Playwright drives only its own builds, so: Selenium."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver

from tests.support.services import Missing

_NO_BACKGROUND_TRAFFIC = {
    "network.dns.disabled": True,  # our server is reached by its address
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
}


def _program(*names):
    """Given a driver's path, Selenium downloads nothing and reports to nobody."""
    for name in names:
        if path := shutil.which(name):
            return path
    raise Missing(f"needs {names[0]} on PATH")


def _environment(home):
    return os.environ | {"HOME": str(home)}


@contextmanager
def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in _NO_BACKGROUND_TRAFFIC.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(_program("geckodriver"), env=_environment(home))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit(home):
    program = _program("WebKitWebDriver")
    with _virtual_screen() as display:
        env = _environment(home) | {"DISPLAY": display, "GDK_BACKEND": "x11"}
        service = webdriver.WebKitGTKService(program, env=env)
        with webdriver.WebKitGTK(service=service) as driver:
            yield driver


@contextmanager
def _virtual_screen():
    """Yield its name. WebKitGTK has no headless mode."""
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()
