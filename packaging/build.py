"""Build this system's installer into dist/. What the build needs is set up in build/."""

import argparse
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
BUNDLE = DIST / "cardkeep"
MADE = BUILD / "bundle" / "cardkeep"
"""Where cardkeep.spec leaves the icons and the notices."""
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="compress less, to try a change")
    quick = parser.parse_args().quick
    package = {"linux": deb, "win32": windows_installer, "darwin": disk_image}[sys.platform]
    if sys.platform == "linux":
        # PyInstaller needs objdump, and the shared library that Debian's Python does without.
        own = [f"libpython3.{sys.version_info.minor}"] * (sys.base_prefix == "/usr")
        run("sh", HERE / "linux" / "prepare.sh", "binutils", *own)
    bundle()
    print("Built", package(quick))


def bundle() -> None:
    """From an environment of its own, so that nothing else on this machine gets in."""
    environment = BUILD / "venv"
    python = environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    venv.create(environment, clear=True, with_pip=True, symlinks=sys.platform != "win32")
    packages = f"{ROOT}[semantic]", "pyinstaller>=6.22,<7"
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", *packages)
    places = "--distpath", DIST, "--workpath", MADE.parent
    run(python, "-m", "PyInstaller", "--noconfirm", "--clean", *places, HERE / "cardkeep.spec")


def deb(quick: bool) -> Path:
    stage = emptied(BUILD / "deb")
    shutil.copytree(BUNDLE, stage / "opt/cardkeep", symlinks=True)
    for target, source in {
        "applications/cardkeep.desktop": HERE / "linux/cardkeep.desktop",
        "icons/hicolor/scalable/apps/cardkeep.svg": ROOT / "resources/icons/cardkeep.svg",
        "icons/hicolor/256x256/apps/cardkeep.png": MADE / "cardkeep.png",
        "doc/cardkeep/copyright": MADE / "NOTICES.txt",
    }.items():
        shutil.copyfile(source, with_folder(stage / "usr/share" / target))
    with_folder(stage / "usr/bin/cardkeep").symlink_to("/opt/cardkeep/cardkeep")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    facts = {
        "version": VERSION,
        "architecture": architecture,
        "kibibytes": sum(file.lstat().st_size for file in stage.rglob("*")) // 1024,
        "glibc": platform.libc_ver()[1],
        "qt_libraries": ", ".join((HERE / "linux/libraries.txt").read_text("utf-8").split()),
    }
    control = (HERE / "linux/control").read_text("utf-8").format_map(facts)
    with_folder(stage / "DEBIAN/control").write_text(control, "utf-8")
    Path(shutil.copyfile(HERE / "linux/prerm", stage / "DEBIAN/prerm")).chmod(0o755)
    run("chmod", "-R", "u+w,go=u-w", stage)  # Whatever the builder's umask.
    file = DIST / f"cardkeep_{VERSION}_{architecture}.deb"
    compression = ("-Zzstd", "-z1") if quick else ("-Zxz", "-z6")
    run("dpkg-deb", "--root-owner-group", *compression, "--build", stage, file)
    return file


def windows_installer(quick: bool) -> Path:
    compiler = shutil.which("makensis") or shutil.which(r"C:\Program Files (x86)\NSIS\makensis.exe")
    if not compiler:
        raise SystemExit("The installer needs NSIS 3. Install it with: winget install NSIS.NSIS")
    file = DIST / f"Cardkeep-{VERSION}-setup.exe"
    facts = {"VERSION": VERSION, "BUNDLE": BUNDLE, "ICON": MADE / "cardkeep.ico", "OUTPUT": file}
    facts["COMPRESSION"] = "zlib" if quick else "lzma"
    defines = (f"-D{name}={value}" for name, value in facts.items())
    run(
        compiler,
        "-V2",
        "-WX",
        "-INPUTCHARSET",
        "UTF8",
        *defines,
        HERE / "windows" / "installer.nsi",
    )
    return file


def disk_image(quick: bool) -> Path:
    stage = emptied(BUILD / "image")
    run("ditto", DIST / "Cardkeep.app", stage / "Cardkeep.app")  # Keeps links and signatures.
    (stage / "Applications").symlink_to("/Applications")
    shutil.copy(MADE / "NOTICES.txt", stage)
    file = DIST / f"Cardkeep-{VERSION}-{platform.machine()}.dmg"
    options = "-volname", "Cardkeep", "-fs", "HFS+", "-format", "ULFO" if quick else "ULMO"
    run("hdiutil", "create", "-ov", "-srcfolder", stage, *options, file)
    return file


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def with_folder(file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def run(*command: str | Path) -> None:
    if status := subprocess.run(command, cwd=ROOT).returncode:
        raise SystemExit(f"The build stopped: {command[0]} ended with status {status}.")


if __name__ == "__main__":
    main()
