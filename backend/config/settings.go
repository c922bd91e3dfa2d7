package config

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"

	"duscode/backend/policy"
)

// settingsFormat is the version of settings.json that this release writes.
const settingsFormat = 1

// maxCheckpointLimitMB is 10 TB.
const maxCheckpointLimitMB = 10 << 20

// Settings is settings.json. It holds no secret.
type Settings struct {
	Version int         `json:"version,omitempty"`
	Model   string      `json:"model,omitempty"` // PROVIDER/ID, for new sessions
	Mode    policy.Mode `json:"mode,omitempty"`  // likewise
	Theme   string      `json:"theme,omitempty"`
	// SessionCap and DayCap are the most dollars to spend; 0 is no limit.
	SessionCap float64 `json:"sessionCap,omitempty"`
	DayCap     float64 `json:"dayCap,omitempty"`
	// CheckpointLimitMB is the most that checkpoints may take; 0 is the default.
	CheckpointLimitMB int64                     `json:"checkpointLimitMB,omitempty"`
	Local             LocalServer               `json:"local,omitzero"`
	Prices            map[string]Price          `json:"prices,omitempty"`   // by PROVIDER/ID
	Tools             map[string]policy.Setting `json:"tools,omitempty"`    // by name
	Projects          map[string]Project        `json:"projects,omitempty"` // by folder
}

// LocalServer is a Chat Completions server.
type LocalServer struct {
	URL           string `json:"url,omitempty"`
	HasKey        bool   `json:"hasKey,omitempty"` // in the vault
	SeesImages    bool   `json:"seesImages,omitempty"`
	ContextTokens int    `json:"contextTokens,omitempty"`
}

// Price overrides a model's dollars per million tokens, and per search.
type Price struct {
	Input      float64 `json:"input,omitempty"`
	Output     float64 `json:"output,omitempty"`
	CacheWrite float64 `json:"cacheWrite,omitempty"`
	CacheRead  float64 `json:"cacheRead,omitempty"`
	Search     float64 `json:"search,omitempty"`
	// Misspelt marks an entry with none of these keys, which must not pass for free.
	Misspelt bool `json:"-"`
}

// UnmarshalJSONFrom sets Misspelt. It reads from the file's decoder, so that an error has its place in the file.
func (p *Price) UnmarshalJSONFrom(file *jsontext.Decoder) error {
	type known Price
	var entry struct {
		known
		Others map[string]any `json:",embed"`
	}
	err := json.UnmarshalDecode(file, &entry)
	*p = Price(entry.known)
	p.Misspelt = *p == Price{} && len(entry.Others) > 0
	return err
}

// Project is what the user chose for one folder. Nothing in the folder itself can set it.
type Project struct {
	Opened    int64          `json:"opened,omitempty"` // Unix milliseconds; 0 keeps it off the recent list
	Untrusted bool           `json:"untrusted,omitempty"`
	Grants    []policy.Grant `json:"grants,omitempty"`
}

// ChangeProject edits one folder's entry, making it if need be.
func (s *Settings) ChangeProject(dir string, change func(*Project)) {
	project := s.Projects[dir]
	change(&project)
	if s.Projects == nil {
		s.Projects = map[string]Project{}
	}
	s.Projects[dir] = project
}

// SetTool stores a tool's setting. The zero setting follows the mode again.
func (s *Settings) SetTool(name string, setting policy.Setting) {
	if s.Tools == nil {
		s.Tools = map[string]policy.Setting{}
	}
	s.Tools[name] = setting
	if setting == "" {
		delete(s.Tools, name)
	}
}

func (s *Settings) check() error {
	if s.Version > settingsFormat {
		return fmt.Errorf("a newer Duscode wrote it (format %d): update Duscode", s.Version)
	}
	if s.Mode != "" {
		if _, err := policy.ParseMode(string(s.Mode)); err != nil {
			return err
		}
	}
	if !slices.Contains([]string{"", "system", "light", "dark"}, s.Theme) {
		return fmt.Errorf("%q is not a theme: use system, light or dark", s.Theme)
	}
	if min(s.SessionCap, s.DayCap) < 0 {
		return errors.New("a spending cap is below zero")
	}
	if s.CheckpointLimitMB < 0 || s.CheckpointLimitMB > maxCheckpointLimitMB {
		return fmt.Errorf("checkpointLimitMB is %d: use 1 to %d, or leave it out", s.CheckpointLimitMB, maxCheckpointLimitMB)
	}
	for name, setting := range s.Tools {
		if !slices.Contains([]policy.Setting{policy.AlwaysAsk, policy.AlwaysAllow, policy.Off}, setting) {
			return fmt.Errorf("the tool %q is set to %q: use ask, allow or off", name, setting)
		}
	}
	for ref, price := range s.Prices {
		if min(price.Input, price.Output, price.CacheWrite, price.CacheRead, price.Search) < 0 {
			return fmt.Errorf("a price of %q is below zero", ref)
		}
	}
	return nil
}
