//! `link`.

use std::fs;

use crate::changes::assert_fails;
use crate::needs_git;
use crate::project::Project;

/// It has been pushed, as far as it knows.
fn published(address: &str) -> Project {
    let project = Project::repository(&[("my src/a#.c", "int one;\nint two;\n")]);
    project.git(&["remote", "add", "origin", address]);
    project.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    project
}

/// The address with `ID` for the commit, and the warnings.
fn link(project: &Project, place: &str) -> (String, String) {
    let output = project.run(&["link", place]);
    let [address, warnings] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (
        address.trim_end().replace(&project.id("HEAD"), "ID"),
        warnings,
    )
}

#[test]
fn each_forge_has_its_form_and_no_password_gets_into_one() {
    needs_git!();
    let project = published("unset");
    for (remote, start, end) in [
        (
            "git@github.com:ada/mill.git",
            "https://github.com/ada/mill/blob/ID",
            "#L2",
        ),
        (
            "https://ada:se/cr@t@github.com/ada/mill/",
            "https://github.com/ada/mill/blob/ID",
            "#L2",
        ),
        (
            "https://token@gitlab.example:8443/a/b/mill.git",
            "https://gitlab.example:8443/a/b/mill/-/blob/ID",
            "#L2",
        ),
        (
            "ssh://git@gitlab.example:2222/a/mill.git",
            "https://gitlab.example/a/mill/-/blob/ID",
            "#L2",
        ),
        (
            "https://codeberg.org/ada/mill?token=x",
            "https://codeberg.org/ada/mill/src/commit/ID",
            "#L2",
        ),
        (
            "git://git.kernel.org/pub/scm/mill.git",
            "https://git.kernel.org/pub/scm/mill.git/tree",
            "?id=ID#n2",
        ),
    ] {
        project.git(&["remote", "set-url", "origin", remote]);
        for place in ["my src/a#.c:2", "two"] {
            assert_eq!(
                link(&project, place),
                (format!("{start}/my%20src/a%23.c{end}"), String::new())
            );
        }
    }
}

#[test]
fn another_host_takes_a_forge_or_a_template_from_the_settings() {
    needs_git!();
    let project = published("https://ada:secret@code.example/mill.git");
    let unknown = project.run(&["link", "two"]);
    assert!(!String::from_utf8_lossy(&unknown.stderr).contains("secret"));
    assert_fails(unknown, "[links]");

    let settings = project.home().join(".config/xrtui/config.toml");
    fs::create_dir_all(settings.parent().unwrap()).unwrap();
    let set = |value: &str| {
        fs::write(
            &settings,
            format!("[links]\n\"code.example\" = \"{value}\"\n"),
        )
        .unwrap()
    };

    set("gitea");
    assert_eq!(
        link(&project, "my src/a#.c").0,
        "https://code.example/mill/src/commit/ID/my%20src/a%23.c"
    );
    set("https://{host}/{repository}/+/{commit}/{path}#{line}");
    assert_eq!(
        link(&project, "two").0,
        "https://code.example/mill/+/ID/my%20src/a%23.c#2"
    );

    project.git(&["remote", "set-url", "origin", "../elsewhere"]);
    assert_fails(project.run(&["link", "two"]), "on no web host");
    project.git(&["remote", "remove", "origin"]);
    assert_fails(project.run(&["link", "two"]), "has no remote");
}

#[test]
fn a_link_is_to_the_committed_line_and_warns_of_what_others_cannot_see() {
    needs_git!();
    let project = published("git@github.com:ada/mill");
    project.write("my src/a#.c", "int zero;\nint one;\nint two;\n");

    let (address, warnings) = link(&project, "two");
    assert!(
        address.ends_with("#L2") && warnings.is_empty(),
        "{address} {warnings}"
    );
    assert!(
        link(&project, "zero")
            .1
            .contains("this line is not committed")
    );

    project.commit("Add zero");
    let (address, warnings) = link(&project, "two");
    assert!(
        address.ends_with("#L3") && warnings.contains("is not pushed"),
        "{address} {warnings}"
    );
    assert_eq!(
        project.json(&["--rev", "HEAD~1", "link", "two"])[0]["pushed"],
        true
    );

    project.write("new.c", "int three;\n");
    assert_fails(project.run(&["link", "new.c:1"]), "new.c is not committed");
}

#[test]
fn a_page_that_the_forge_would_render_is_linked_as_source() {
    needs_git!();
    let project = published("git@github.com:ada/mill.git");
    project.write("README.md", "# Mill\nIt grinds.\n");
    project.commit("Describe");

    assert_eq!(
        link(&project, "README.md:2").0,
        "https://github.com/ada/mill/blob/ID/README.md?plain=1#L2"
    );
    assert_eq!(
        link(&project, "README.md").0,
        "https://github.com/ada/mill/blob/ID/README.md"
    );
}
