import subprocess

from textkin.workflow.commit import current_commit


def test_only_a_checkout_of_the_package_has_a_commit_and_only_code_dirties_it(tmp_path):
    def git(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout.strip()

    package, installed, results = tmp_path / "src/textkin", tmp_path / ".venv/textkin", tmp_path / "results"
    for folder in (package, installed, results):
        folder.mkdir(parents=True)
        (folder / "__init__.py").touch()
    assert current_commit(package) is None
    git("init")
    git("add", "src", "results")
    git("commit", "-m", "Start")
    (results / "__init__.py").write_text("changed")
    assert (current_commit(package), current_commit(installed)) == (git("rev-parse", "HEAD"), None)
    (package / "__init__.py").write_text("changed")
    assert current_commit(package) == git("rev-parse", "HEAD") + "-dirty"
