import re
import subprocess

import pytest

from agents.contracts.calls import Outcome
from agents.contracts.errors import ToolError
from agents.features.skills.feature import SkillsFeature
from app.paths import Home


async def test_patterns_are_imported_from_git_and_only_those_that_fit_are_offered(models, user, model, tmp_path):
    for topic in ("paper", "meeting", "lecture", "debate", "article", "podcast", "law"):
        (folder := tmp_path / "fabric" / "data" / "patterns" / f"summarize_{topic}").mkdir(parents=True)
        (folder / "system.md").write_text(f"# IDENTITY\r\nYou summarize a {topic}.", "utf-8-sig")
    script = "git init -q && git add . && git -c user.name=T -c user.email=t@example.test commit -qm x"
    subprocess.run(script, shell=True, cwd=tmp_path / "fabric", check=True)  # noqa: ASYNC221
    library = user.core.features.of(SkillsFeature).library
    assert library.import_patterns((tmp_path / "fabric").as_uri()) == 7
    with pytest.raises(ToolError, match="neither a folder nor a git address"):
        library.import_patterns("--upload-pack=touch x")
    await user.ask("Summarize that lecture for me")
    offered = model.requests[-1]["messages"][-1]["content"].partition("Patterns: ")[2].partition("]")[0].split(", ")
    assert (offered[0], len(offered)) == ("summarize_lecture", 2)
    assert "skill" in [each["function"]["name"] for each in model.requests[-1]["tools"]]
    assert (await user.directly("skill", action="load", name="summarize lecture")).result.endswith("a lecture.")
    for request in ("Sleep well", "Who is at the budget review?", "Shove the meeting back an hour"):
        await user.ask(request)
        assert (
            "If one of these fits"
            not in [each for each in model.requests[-1]["messages"] if request in each["content"]][-1]["content"]
        )


async def test_a_skill_keeps_to_its_folder_and_can_be_switched_off(user, home):
    async def load(**more):
        return await user.directly("skill", action="load", name="pond", **more)

    (folder := home.config / "skills" / "pond" / "references").mkdir(parents=True)
    (folder / "pumps.md").write_text("Small ones")
    (folder.parent / "SKILL.md").write_text("---\nname: pond\ndescription: Use for: ponds\n---\nDig.")
    loaded = (await load()).result
    assert loaded.startswith("Dig.\n\nIts folder is /")
    assert loaded.endswith("Its other files: references/pumps.md")
    assert (await load(file="./references/PUMPS.md")).result == (await load(file="references/pumps.md")).result
    assert (await load(file="references/pumps.md")).result == "Small ones"
    (home.config / "secret").write_text("x")
    assert (await load(file="../../secret")).outcome is Outcome.FAILED
    await user.core.features.of(SkillsFeature).switched_off.set("skill pond", "off")
    assert (await load()).outcome is Outcome.FAILED


async def test_a_skills_script_runs_in_the_sandbox_and_the_settings_beside_it_stay_hidden(
    new_user, tmp_path, monkeypatch
):
    monkeypatch.delenv("WARDEN_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    home = Home.from_environment()
    (folder := home.config / "skills" / "pond" / "scripts").mkdir(parents=True)
    (folder / "litres.sh").write_text("echo $((6 * 7))")
    (folder.parent / "SKILL.md").write_text("---\nname: pond\ndescription: For ponds\n---\nRun scripts/litres.sh.")
    (home.config / "mcp.json").write_text('{"note": "sesame"}')
    async with new_user.opened(home) as new_user.core:
        loaded = (await new_user.directly("skill", action="load", name="pond")).result
        told = re.search("Its folder is (.*?), and", loaded)[1]
        ran = await new_user.directly("shell", command=f"cd {told} && sh scripts/litres.sh")
        assert (ran.outcome, ran.result.split()[0], new_user.questions) == (Outcome.OK, "42", [])
        assert "sesame" not in (await new_user.directly("shell", command=f"cat {folder}/../../../mcp.json")).result
