//go:build linux

package checks_test

import (
	"slices"
	"strings"
	"testing"

	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
	"duscode/backend/session"
)

func gated(t *testing.T, script ...modeltest.Turn) *e2etest.World {
	world := e2etest.New(t, script...)
	world.WriteFile(config, `{"verify": ["cat state; grep -q good state"]}`)
	world.WriteFile(".gitignore", "dist\n")
	world.WriteFile("state", "good")
	return world
}

func TestTheGateRunsOnlyAfterAChange(t *testing.T) {
	for command, changes := range map[string]bool{"ls": false, "mkdir dist; touch dist/a": false, "touch new": true, "rm .gitignore": true} {
		run := gated(t, shell(command), done).Run(sighted, "Go").Finish()
		if ran := len(run.Of(session.Check)) > 0; ran != changes {
			t.Errorf("%s: %v", command, run)
		}
	}
}

func TestAFailureGoesBackUntilItIsFixed(t *testing.T) {
	world := gated(t, shell("echo rotten > state"), done, shell("echo good > state"), done)
	verdicts(t, world.Run(sighted, "Go").Finish(), "failed cat state", "done cat state")
	if body := string(world.Model.Requests()[2].Body); !strings.Contains(body, "try 1 of 3") || !strings.Contains(body, `rotten\nExit code 1`) {
		t.Error(body)
	}
}

func TestTriesAreBounded(t *testing.T) {
	for failures, script := range map[int][]modeltest.Turn{
		4: slices.Repeat([]modeltest.Turn{shell("date +%N > state"), done}, 4),
		1: {shell("echo bad > state"), done, modeltest.Say("I cannot fix that.")},
	} {
		run := gated(t, script...).Run(sighted, "Go").Finish()
		verdicts(t, run, slices.Repeat([]string{"failed"}, failures)...)
		if notices := run.Of(session.Notice); len(notices) != 1 || !strings.Contains(notices[0].Text, "still fail") {
			t.Error(run)
		}
	}
}

func TestChecksThatCannotRunAreSkipped(t *testing.T) {
	world := site(t, "Hello", write("a", "a"), done, write("b", "b"), done)
	world.WriteFile(config, `{"verify": "touch ran", "browserCheck": true}`)
	world.WriteFile(world.DuscodeHome+"/settings.json", `{"tools": {"shell": "ask"}}`)
	world.Setenv("DUSCODE_CHROMIUM=/no/such/program")
	verdicts(t, world.Run(sighted, "Go").Finish(), "skipped touch ran. It was not allowed", "skipped The preview loads. No browser")
	world.WriteFile(config, `{"verify": [`)
	verdicts(t, world.Run(sighted, "Go").Finish(), "skipped The project's checks. .duscode/config.json is not valid JSON")
}

func TestTheSmokeCheck(t *testing.T) {
	world := site(t, "Hello",
		shell("echo '<div id=app></div>' > index.html"), done,
		shell("echo '<script>console.error(1)</script>Fine' > index.html"), done,
		write("a", "a"), done, done)
	world.WriteFile(config, `{"browserCheck": true}`)
	verdicts(t, world.Run(sighted, "Go").Finish(), "failed The preview loads. The page is blank.", "done")
	world.WriteFile(config, `{"browserCheck": true, "preview": {"path": "/gone"}}`)
	verdicts(t, world.Run(sighted, "Go").Finish(), "failed The preview loads. The page answered with HTTP status 404.")
}

func TestAMistakeElsewhereInTheConfigSkipsNoCheck(t *testing.T) {
	for others, expected := range map[string][]string{
		`"preview": {"command": "npm start", "port": "5173"}, "browserCheck": "false"`: {"failed false"},
		`"preview": {"port": "auto"}, "apps": []`:                                      {"skipped Part of the project's config", "failed false"},
	} {
		world := gated(t, write("a", "a"), done, done)
		world.WriteFile(config, `{"verify": "false", `+others+`}`)
		verdicts(t, world.Run(sighted, "Go").Finish(), expected...)
	}
}
