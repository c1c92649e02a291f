//! A checkout with a history.

use crate::project::Project;

/// Ends a test that needs Git where there is none.
#[macro_export]
macro_rules! needs_git {
    () => {
        if !$crate::project::is_installed("git") {
            return;
        }
    };
}

pub const DOOR: &str = "\
#include \"door.h\"

static int is_locked(struct door *door)
{
    return door->locked;
}

int open_door(struct door *door)
{
    if (is_locked(door))
        return -1;
    return 0;
}

int knock(struct door *door)
{
    return is_locked(door);
}
";

pub const NEW_DOOR: &str = "\
#include \"door.h\"

static int is_locked(struct door *door)
{
    return door->locked || door->bolted;
}

int open_door(struct door *door, int force)
{
    if (is_locked(door) && !force)
        return -1;
    return 0;
}

/* Rings once. */
int ring(struct door *door)
{
    door->rings++;
    return door->rings;
}
";

impl Project {
    pub fn repository(files: &[(&str, &str)]) -> Project {
        let project = Project::new(files);
        project.git(&["init", "-b", "main"]);
        project.commit("Begin");
        project
    }

    /// Commits all that is on the disk, and returns the commit's id.
    pub fn commit(&self, message: &str) -> String {
        self.git(&["add", "-A"]);
        self.git(&[
            "commit",
            "--allow-empty",
            "--date=2020-02-03T12:00:00Z",
            "-m",
            message,
        ]);
        self.id("HEAD")
    }

    pub fn id(&self, revision: &str) -> String {
        self.git(&["rev-parse", revision]).trim().to_owned()
    }

    /// A house with one commit.
    pub fn house() -> Project {
        Project::repository(&[
            ("door.c", DOOR),
            (
                "door.h",
                "struct door {\n    int locked;\n};\nint open_door();\n",
            ),
            (
                "hall.c",
                "#include \"door.h\"\nint enter(struct door *front)\n{\n    return open_door(\n        front);\n}\n",
            ),
            (
                "shed.c",
                "#include \"door.h\"\nint fetch(struct door *back)\n{\n    return open_door(back);\n}\n",
            ),
            (
                "tests/hall_test.c",
                "int enter();\nint test_entering(void)\n{\n    return enter(0);\n}\n",
            ),
            ("NOTES", "Doors.\n"),
        ])
    }

    /// Changes the house on the disk. It leaves the shed's call as it was.
    pub fn rebuild_house(&self) {
        self.write("door.c", NEW_DOOR);
        self.write(
            "door.h",
            "struct door {\n    int locked;\n    int bolted;\n};\nint open_door();\n",
        );
        let hall = "#include \"door.h\"\nint enter(struct door *front)\n{\n    return open_door(\n        front, 1);\n}\n";
        self.write("hall.c", hall);
        self.write("NOTES", "Doors, and bells.\n");
    }
}
