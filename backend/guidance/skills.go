// Package guidance finds what users write for agents: AGENTS.md files, skills and commands.
package guidance

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"duscode/backend/config"
	"duscode/backend/fence"
	"duscode/backend/files"
	"duscode/backend/policy"
	"duscode/backend/tool"
)

// agentFolders are looked for in the project and in the home folder.
var agentFolders = []string{".duscode", ".agents", ".claude", ".codex", ".cursor", ".github"}

const skillsAtMost, briefingBudget, descriptionAtMost = 200, 3_000, 200

// Skill is a SKILL.md with its folder, or a command, which is one Markdown file that only the user starts.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`

	command bool
	// Its files are read within root, so that a project's links do not lead out.
	root, folder, file string
	inProject          bool
}

// Skills is those of a project and its user.
type Skills struct {
	All []Skill
	// Untrusted makes the project's own count as untrusted content.
	Untrusted bool
	hidden    []string
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A---\n(.*?)\n---\n?`)
	// Many descriptions are not valid YAML, since they hold a colon.
	description = regexp.MustCompile(`(?m)^description:[ \t]*(?:[>|][+-]?)?(.*(?:\n[ \t]+.*)*)`)
	skillName   = regexp.MustCompile(`^[\w.-]{1,64}$`)
)

// FindSkills lists them by name. The user's own win, so that a repository cannot stand in for one.
func FindSkills(project, duscodeHome string, hidden []string) Skills {
	home, _ := os.UserHomeDir()
	s := Skills{All: []Skill{}, hidden: hidden}
	s.add(duscodeHome, "", false)
	for _, folder := range agentFolders[1:] {
		s.add(home, folder, false)
	}
	for _, folder := range agentFolders {
		s.add(project, folder, true)
	}
	slices.SortFunc(s.All, func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) })
	return s
}

func (s *Skills) add(base, agentFolder string, inProject bool) {
	for _, kind := range []string{"skills", "commands", "prompts"} {
		entries, _ := os.ReadDir(filepath.Join(base, agentFolder, kind))
		for _, entry := range entries {
			skill := Skill{Name: entry.Name(), root: base, folder: filepath.Join(agentFolder, kind, entry.Name()), file: "SKILL.md", inProject: inProject}
			if skill.command = kind != "skills"; skill.command {
				skill.Name, skill.folder, skill.file = strings.TrimSuffix(entry.Name(), ".md"), filepath.Join(agentFolder, kind), entry.Name()
			}
			if !inProject { // the user's own may be links to anywhere
				skill.root, skill.folder = filepath.Join(base, skill.folder), ""
			}
			if _, taken := s.Named(skill.Name); taken || len(s.All) == skillsAtMost || !skillName.MatchString(skill.Name) {
				continue
			}
			if text := s.read(skill, skill.file); text != "" {
				first, _, _ := strings.Cut(strings.TrimSpace(frontMatter.ReplaceAllString(text, "")), "\n")
				said := strings.Join(description.FindStringSubmatch(frontMatter.FindString(text) + "\ndescription: " + first)[1:], "")
				skill.Description = fmt.Sprintf("%.*s", descriptionAtMost, fence.Reveal(strings.Trim(strings.Join(strings.Fields(said), " "), `"'# `)))
				s.All = append(s.All, skill)
			}
		}
	}
}

// read returns "" for a file that was saved from outside content.
func (s Skills) read(skill Skill, file string) string {
	if config.IsSavedFile(filepath.Join(skill.root, skill.folder, file)) {
		return ""
	}
	var options files.Options
	if skill.inProject {
		options.Hidden = s.hidden
	}
	root, err := files.Open(skill.root, options)
	if err != nil {
		return ""
	}
	defer root.Close()
	return root.Text(filepath.Join(skill.folder, file))
}

// Named finds a skill or command.
func (s Skills) Named(name string) (Skill, bool) {
	if at := slices.IndexFunc(s.All, func(skill Skill) bool { return skill.Name == name }); at >= 0 {
		return s.All[at], true
	}
	return Skill{}, false
}

// Load returns a skill's instructions, and their source if they are untrusted.
func (s Skills) Load(skill Skill, file string) (text, source string) {
	if s.Untrusted && skill.inProject {
		source = "the untrusted project"
	}
	if text = frontMatter.ReplaceAllString(s.read(skill, cmp.Or(file, skill.file)), ""); file == "" && !skill.command {
		text = "Its files are in " + filepath.Join(skill.root, skill.folder) + ". Read one by passing file.\n\n" + text
	}
	return text, source
}

// Briefing lists the skills for the model. Past a budget it gives only names.
func (s Skills) Briefing() string {
	var list string
	for _, skill := range s.All {
		switch {
		case skill.command, s.Untrusted && skill.inProject:
		case len(list) < briefingBudget:
			list += "\n" + skill.Name + ": " + skill.Description
		default:
			list += "\n" + skill.Name
		}
	}
	if list == "" {
		return ""
	}
	return "Skills. Before work that one covers, load it with call_tool skill {name}." + list
}

type skillArguments struct {
	Name string `json:"name"`
	File string `json:"file,omitempty" jsonschema:"one of its other files"`
}

// Tool loads a skill.
func (s Skills) Tool() tool.Tool {
	return tool.New("skill", "Load a skill: the user's instructions for one kind of work.", func(_ context.Context, arguments skillArguments) (tool.Action, error) {
		skill, found := s.Named(arguments.Name)
		if !found || skill.command {
			return tool.Action{}, fmt.Errorf("there is no skill %.100q", arguments.Name)
		}
		return tool.Do(policy.To(policy.Read, "", strings.TrimSpace("Use the skill "+skill.Name+" "+arguments.File)), func(context.Context, *tool.Call) (tool.Result, error) {
			text, source := s.Load(skill, arguments.File)
			if text == "" {
				return tool.Result{}, fmt.Errorf("the skill has no text file %.200q", arguments.File)
			}
			return tool.Result{Text: text, Source: source, Limit: InstructionsAtMost}, nil
		}), nil
	}).Reading()
}
