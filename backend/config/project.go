package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ProjectFileName is where a project keeps its own config.
const ProjectFileName = ".duscode/config.json"

const verifyCommandsAtMost = 20

// ProjectFile is what a project's own config may say. It can only tighten, so
// any other key, such as a mode or an endpoint, is ignored.
type ProjectFile struct {
	Preview      Preview
	Verify       Commands
	BrowserCheck bool
	// Apps is read through AppOff: true grants nothing.
	Apps map[string]bool
}

// Preview says how to show the project. It may be written as its command alone.
type Preview struct {
	Command string `json:"command"`
	Port    int    `json:"port"` // 0: the one that the command opens
	Path    string `json:"path"` // of the first page
}

// Commands is a list of shell commands. One may be written without the list.
type Commands []string

// AppOff reports whether the project has turned an app off.
func (p ProjectFile) AppOff(id string) bool {
	on, listed := p.Apps[id]
	return listed && !on
}

// ReadProjectFile reads the config of the project in dir. With none, it is the zero value.
// A mistake under one key gives an error, and the other keys are still returned.
func ReadProjectFile(dir string) (ProjectFile, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return ProjectFile{}, fmt.Errorf("the project cannot be opened: %w", err)
	}
	defer root.Close()
	name := filepath.FromSlash(ProjectFileName)
	// Opening a pipe would wait forever.
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() {
		return ProjectFile{}, fmt.Errorf("%s is not a regular file", ProjectFileName)
	}
	file, err := root.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return ProjectFile{}, nil
	} else if err != nil {
		return ProjectFile{}, fmt.Errorf("%s cannot be read: %w", ProjectFileName, err)
	}
	defer file.Close()
	document, err := ParseDocument(ProjectFileName, file)
	if err != nil {
		return ProjectFile{}, err
	}
	document.unquoteBooleans("/browserCheck")
	document.unquoteBooleans("/apps")
	var keys struct {
		Preview struct {
			Preview Preview `json:"preview"`
		}
		Verify struct {
			Verify Commands `json:"verify"`
		}
		BrowserCheck struct {
			BrowserCheck bool `json:"browserCheck"`
		}
		Apps struct {
			Apps map[string]bool `json:"apps"`
		}
	}
	if err := document.Decode(&struct{}{}); err != nil {
		return ProjectFile{}, err
	}
	previewErr := document.Decode(&keys.Preview)
	if previewErr != nil {
		keys.Preview.Preview = Preview{}
	}
	err = errors.Join(previewErr, document.Decode(&keys.Verify), document.Decode(&keys.BrowserCheck), document.Decode(&keys.Apps))
	return ProjectFile{keys.Preview.Preview, keys.Verify.Verify, keys.BrowserCheck.BrowserCheck, keys.Apps.Apps}, err
}

// UnmarshalJSON takes a command or an object.
func (p *Preview) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &p.Command) == nil {
		return nil
	}
	strict := json.NewDecoder(bytes.NewReader(text))
	strict.DisallowUnknownFields()
	var fields struct {
		Command, Path string
		Port          json.Number // which also takes a number in quotes
	}
	if strict.Decode(&fields) != nil {
		return errors.New(`"preview" must be a command, or like {"command": "npm run dev", "port": 5173, "path": "/"}`)
	}
	port, err := strconv.ParseUint(cmp.Or(fields.Port.String(), "0"), 10, 16)
	*p = Preview{Command: fields.Command, Port: int(port), Path: fields.Path}
	switch {
	case err != nil:
		return errors.New(`the "port" of "preview" must be from 1 to 65535`)
	case p.Path != "" && !strings.HasPrefix(p.Path, "/"):
		return errors.New(`the "path" of "preview" must start with /`)
	}
	return nil
}

// UnmarshalJSON takes a command or a list, and drops blank ones.
func (c *Commands) UnmarshalJSON(text []byte) error {
	list := make([]string, 1)
	if json.Unmarshal(text, &list[0]) != nil && json.Unmarshal(text, &list) != nil {
		return errors.New(`"verify" must be a list of commands, such as ["npm test"]`)
	}
	if len(list) > verifyCommandsAtMost {
		return fmt.Errorf(`"verify" can hold %d commands`, verifyCommandsAtMost)
	}
	*c = slices.DeleteFunc(list, func(command string) bool { return strings.TrimSpace(command) == "" })
	return nil
}
