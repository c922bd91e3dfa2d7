package core

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"duscode/backend/config"
)

// Projects is the service for the folders that the user has opened.
type Projects struct {
	core  *Core
	names nameCache
}

// Project is a folder that Dus works in.
type Project struct {
	Path      string `json:"path"`
	Name      string `json:"name"`
	Untrusted bool   `json:"untrusted"`
	Opened    int64  `json:"opened"`  // Unix milliseconds
	Missing   bool   `json:"missing"` // the folder is gone
}

// Recent lists the projects that were opened, the latest first.
func (p *Projects) Recent() ([]Project, error) {
	settings, err := p.core.settings.Get()
	recent := []Project{}
	for dir, saved := range settings.Projects {
		if saved.Opened != 0 {
			recent = append(recent, describeProject(settings, dir))
		}
	}
	slices.SortFunc(recent, func(a, b Project) int { return cmp.Compare(b.Opened, a.Opened) })
	return recent, err
}

// Open puts a folder at the top of the recent list. It runs nothing. A folder
// that was untrusted stays so until SetUntrusted says otherwise.
func (p *Projects) Open(path string, untrusted bool) (Project, error) {
	dir, err := p.resolve(path)
	if err != nil {
		return Project{}, err
	}
	err = p.change(dir, func(project *config.Project) {
		project.Opened, project.Untrusted = time.Now().UnixMilli(), project.Untrusted || untrusted
	})
	if err != nil {
		return Project{}, err
	}
	settings, err := p.core.settings.Get()
	return describeProject(settings, dir), err
}

// workFolder holds what sessions work in besides the user's projects. It lies beside the Duscode folder, which commands cannot see.
func (c *Core) workFolder(name string) string { return filepath.Join(c.home+"-work", name) }

// OpenScratch opens the folder of the sessions that have no project.
func (p *Projects) OpenScratch() (Project, error) {
	folder := p.core.workFolder("No project")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return Project{}, err
	}
	return p.Open(folder, false)
}

// projectFileEnding marks a file that opens the folder it lies in. Its content is never read, so a downloaded one decides nothing.
const projectFileEnding = ".duscode"

// CreateFile writes the file that opens a project when it is double-clicked, and returns its name. One that exists is left as it is.
func (p *Projects) CreateFile(path string) (string, error) {
	dir, err := projectDir(path)
	if err != nil {
		return "", err
	}
	name := filepath.Base(dir) + projectFileEnding
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // it is meant to be shared
	if errors.Is(err, os.ErrExist) {
		return name, nil
	} else if err != nil {
		return "", err
	}
	_, err = file.WriteString("{ \"format\": 1 }\n")
	return name, errors.Join(err, file.Close())
}

// SetUntrusted changes how a project is treated. A session that has run
// untrusted stays so.
func (p *Projects) SetUntrusted(path string, untrusted bool) error {
	return p.change(path, func(project *config.Project) { project.Untrusted = untrusted })
}

// Forget takes a project off the recent list. Its sessions and choices stay.
func (p *Projects) Forget(path string) error {
	return p.change(path, func(project *config.Project) { project.Opened = 0 })
}

func (p *Projects) change(dir string, change func(*config.Project)) error {
	return p.core.changeSettings(func(settings *config.Settings) { settings.ChangeProject(dir, change) })
}

func describeProject(settings config.Settings, dir string) Project {
	_, err := os.Stat(dir)
	return Project{
		Path: dir, Name: filepath.Base(dir), Missing: err != nil,
		Untrusted: isUntrusted(settings, dir), Opened: settings.Projects[dir].Opened,
	}
}

// isUntrusted also holds for a folder inside an untrusted one.
func isUntrusted(settings config.Settings, dir string) bool {
	parent := filepath.Dir(dir)
	return settings.Projects[dir].Untrusted || parent != dir && isUntrusted(settings, parent)
}

// IsProjectFile goes by the name alone.
func IsProjectFile(path string) bool { return strings.EqualFold(filepath.Ext(path), projectFileEnding) }

// projectDir turns a path as typed into the one name that a project goes by.
func projectDir(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", errors.New("name the project's folder")
	}
	path := typed
	if _, err := os.Lstat(path); err != nil {
		path = asPasted(typed)
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() && IsProjectFile(path) {
		path = filepath.Dir(path)
	}
	dir, err := filepath.Abs(path)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if errors.Is(err, os.ErrNotExist) {
		return "", fmt.Errorf("the folder %s does not exist. Check the path, or create the folder first", path)
	} else if err != nil {
		return "", fmt.Errorf("the folder %s cannot be opened: %w", path, err)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is a file. Open the folder that holds it", path)
	}
	return dir, nil
}

// asPasted drops the spaces and quotes that come with a copied path, and expands ~.
func asPasted(typed string) string {
	path := strings.Trim(strings.TrimSpace(typed), `"'`)
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		return home + path[1:]
	}
	return path
}
