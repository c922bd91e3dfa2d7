package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const backend = "duscode/backend/"

// layers lists the packages under backend/. A package imports only from rows above its own.
// A package that is not listed belongs to the nearest listed folder above it.
var layers = [][]string{
	{"lazyregexp"},
	{"policy", "fence", "netguard", "sessionbus"},
	{"config", "vault", "model", "sandbox", "files", "extract", "git"},
	{"checkpoint"},
	{"session", "oauth", "model/anthropic", "model/openai", "model/local"},
	{"tool", "connectors/rest"},
	{"connectors"},
	{"connectors/mail", "connectors/calendar", "connectors/drive", "connectors/code", "connectors/tracker", "connectors/chat", "connectors/google", "connectors/microsoft"},
	{"agent", "guidance", "workspace", "web", "browser", "mcp", "connectors/*"},
	{"verify"},
	{"core"},
	{"cli", "desktop"},
	{"e2e"},
}

// adapters says which packages alone may import each large dependency.
var adapters = map[string][]string{
	"github.com/wailsapp/":                    {"desktop"},
	"fyne.io/systray":                         {"desktop"},
	"github.com/alecthomas/kong":              {"cli"},
	"github.com/mxschmitt/playwright-go":      {"browser", "e2e"},
	"github.com/mattn/go-sqlite3":             {"session", "checkpoint"},
	"github.com/zalando/go-keyring":           {"vault"},
	"github.com/anthropics/":                  {"model/anthropic"},
	"github.com/openai/":                      {"model/openai", "model/local", "model/internal/openaisdk"},
	"github.com/modelcontextprotocol/go-sdk/": {"mcp", "e2e"},
	"github.com/emersion/":                    {"connectors"},
	"github.com/google/go-github/":            {"connectors/github"},
	"github.com/slack-go/":                    {"connectors/slack"},
	"gitlab.com/gitlab-org/":                  {"connectors/gitlab"},
	"google.golang.org/api/":                  {"connectors"},
}

func within(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

// place returns the listed folder that a package belongs to, and its row. The row is -1 if there is none.
func place(name string) (folder string, row int) {
	for folder = name; folder != "."; folder = path.Dir(folder) {
		for _, entry := range []string{folder, path.Dir(folder) + "/*"} {
			if row = slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, entry) }); row >= 0 {
				return folder, row
			}
		}
	}
	return "", -1
}

func forTests(name string) bool { return strings.HasSuffix(name, "test") || within(name, "e2e") }

// objection says why a package may not have that import. The name is relative to backend/, or "main".
func objection(name, imported string) string {
	for library, owners := range adapters {
		if strings.HasPrefix(imported, library) && !slices.ContainsFunc(owners, func(owner string) bool { return within(name, owner) }) {
			return "that library belongs in " + strings.Join(owners, " or ")
		}
	}
	target, ours := strings.CutPrefix(imported, backend)
	switch {
	case forTests(name):
		return ""
	case imported == "testing" || imported == "net/http/httptest" || ours && forTests(target):
		return "test code must stay out of the product"
	case !ours || name == "main":
		return ""
	}
	folder, row := place(name)
	if targetFolder, targetRow := place(target); targetRow >= row && targetFolder != folder {
		return "a package imports only from rows above its own"
	}
	return ""
}

type goPackage struct {
	imports    []string
	documented bool
}

// readPackages parses the files themselves, so that it sees those of every OS and build tag.
func readPackages(t *testing.T) map[string]goPackage {
	packages := map[string]goPackage{}
	err := filepath.WalkDir(".", func(file string, entry fs.DirEntry, err error) error {
		file = filepath.ToSlash(file)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (!within(file, "backend") || entry.Name() == "testdata" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		name, inBackend := strings.CutPrefix(path.Dir(file), "backend/")
		if !inBackend {
			name = "main"
		}
		found := packages[name]
		found.documented = found.documented || parsed.Doc.Text() != ""
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if !slices.Contains(found.imports, imported) {
				found.imports = append(found.imports, imported)
			}
		}
		packages[name] = found
		return nil
	})
	if err != nil || len(packages) < 2 {
		t.Fatalf("read %d packages: %v", len(packages), err)
	}
	return packages
}

func TestImportOrder(t *testing.T) {
	for name, found := range readPackages(t) {
		if _, row := place(name); row < 0 && name != "main" {
			t.Errorf("%s has no row in layers", name)
		}
		if !found.documented {
			t.Errorf("%s has no package comment", name)
		}
		if slices.Contains([]string{"util", "utils", "common", "helpers", "misc"}, path.Base(name)) {
			t.Errorf("%s must be named after its job", name)
		}
		for _, imported := range found.imports {
			if why := objection(name, imported); why != "" {
				t.Errorf("%s imports %s: %s", name, imported, why)
			}
		}
	}
}

func TestImportRules(t *testing.T) {
	for _, c := range []struct {
		name, imported string
		allowed        bool
	}{
		{"tool", backend + "session", true},
		{"session", backend + "tool", false},
		{"vault", backend + "config", false},
		{"sandbox/helper", backend + "sandbox", true},
		{"model/openai", backend + "model", true},
		{"model", backend + "model/openai", false},
		{"connectors/gmail", backend + "connectors/mail", true},
		{"connectors/gmail", backend + "connectors/imap", false},
		{"core", backend + "model/modeltest", false},
		{"main", backend + "e2e/e2etest", false},
		{"desktop", "github.com/wailsapp/wails/v2", true},
		{"main", "github.com/wailsapp/wails/v2", false},
	} {
		if why := objection(c.name, c.imported); (why == "") != c.allowed {
			t.Errorf("%s importing %s: objection %q, want allowed = %v", c.name, c.imported, why, c.allowed)
		}
	}
}
