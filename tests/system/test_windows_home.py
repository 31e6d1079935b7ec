"""Where Cardkeep's own files lie on Windows, and who may open them."""

import ctypes

from cardkeep.system import home
from cardkeep.system.home import Home, private_folder, write_whole
from tests.support.systems import as_on, only_on_windows


def test_the_files_keep_out_of_app_data_unless_they_are_there_already(account):
    former, usual = account / "AppData/Local/cardkeep", account / ".local/share/cardkeep"
    with as_on("win32", home) as patch:
        patch.setattr("platformdirs.user_data_path", lambda *_, **__: former)
        found = [Home().settings_file]
        for folder in (former, usual):
            folder.mkdir(parents=True)
            (folder / "settings.toml").touch()
            found.append(Home().settings_file)
        assert all(place.is_relative_to(usual) for place in vars(Home()).values())
    assert [file.parent for file in found] == [usual, former, usual]


def access_list(path):
    security, text = ctypes.WinDLL("advapi32"), ctypes.c_wchar_p()
    descriptor, size = ctypes.create_string_buffer(4096), ctypes.c_ulong()
    assert security.GetFileSecurityW(str(path), 4, descriptor, 4096, ctypes.byref(size))
    convert = security.ConvertSecurityDescriptorToStringSecurityDescriptorW
    assert convert(descriptor, 1, 4, ctypes.byref(text), None)
    return text.value


@only_on_windows
def test_outside_the_profile_only_the_user_and_the_system_are_let_in(tmp_path):
    write_whole(token := tmp_path / "token", b"secret")
    for path in (token, private_folder(tmp_path / "home")):
        let_in = {rule.rpartition(";")[2][:-1] for rule in access_list(path).split("(")[1:]}
        assert len(let_in - {"SY", "BA"}) == 1
    assert token.read_bytes() == b"secret"
