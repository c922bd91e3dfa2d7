package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"duscode/backend/config"
)

func readProject(t *testing.T, text string) (config.ProjectFile, error) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, ".duscode"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, config.ProjectFileName), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.ReadProjectFile(dir)
}

func TestProjectFileAsPeopleTypeIt(t *testing.T) {
	for _, text := range []string{
		`{"preview": "npm start", "verify": "npm test", "browserCheck": true, "apps": {"slack": false, "jira": true}}`,
		"\uFEFF{ // ours\r\n" + `"preview": {"command": "npm start"}, "verify": ["npm test", " ",], "browserCheck": true, "mode": "full-auto", "apps": {"slack": false},}`,
	} {
		got, err := readProject(t, text)
		if err != nil || got.Preview.Command != "npm start" || !slices.Equal(got.Verify, []string{"npm test"}) || !got.BrowserCheck {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
		if !got.AppOff("slack") || got.AppOff("jira") || got.AppOff("gmail") {
			t.Errorf("%s: %v", text, got.Apps)
		}
	}
	if got, err := config.ReadProjectFile(t.TempDir()); err != nil || got.Verify != nil {
		t.Errorf("with no file: %+v, %v", got, err)
	}
}

func TestProjectFileMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"verify\": [":                  "not valid JSON: line",
		"{\n\"browserCheck\": \"yes\"}":     "line 2",
		`{"verify": [1]}`:                   "list of commands",
		`{"preview": {"cmd": "npm start"}}`: "must be a command",
		`{"preview": {"port": 70000}}`:      "65535",
		`{"preview": {"path": "@evil"}}`:    "start with /",
		`{"apps": ["slack"]}`:               "an object",
	} {
		if _, err := readProject(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), config.ProjectFileName) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestProjectFileTakesQuotedNumbersAndBooleans(t *testing.T) {
	got, err := readProject(t, `{"preview": {"port": "5173"}, "browserCheck": "true", "apps": {"slack": "false"}, "verify": "true"}`)
	if err != nil || got.Preview.Port != 5173 || !got.BrowserCheck || !got.AppOff("slack") || !slices.Equal(got.Verify, []string{"true"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
