// Package core wires Duscode together, and offers the small services that the
// window and the command line call. Their errors are written to be shown.
package core

import (
	"context"
	"os"
	"sync"

	"duscode/backend/browser/chromium"
	"duscode/backend/checkpoint"
	"duscode/backend/config"
	"duscode/backend/model"
	"duscode/backend/netguard"
	"duscode/backend/policy"
	"duscode/backend/sandbox"
	"duscode/backend/session"
	"duscode/backend/vault"
)

// Core is one running Duscode. Its exported fields are the services.
type Core struct {
	Agent      *Agent
	Projects   *Projects
	Models     *Models
	Policy     *Policy
	Vault      *Vault
	Settings   *Settings
	Services   *Services
	Changes    *Changes
	History    *History
	Worktrees  *Worktrees
	Connectors *Connectors
	MCP        *MCP
	Browser    *Browser

	home     string
	hidden   []string // the credential stores
	settings *config.Store
	vault    *vault.Vault
	guard    *netguard.Guard
	browsers *chromium.Engine
	notices  notices

	checkpoints *checkpoint.Store

	sandbox    func() sandbox.Status
	registries func() []sandbox.Registry
	// probing is waited for at Close, since a probe that is cut off leaves its folder behind.
	probing sync.WaitGroup

	storeMu sync.Mutex
	opened  *session.Store
}

// Open starts Duscode on the folder that config.Home names. It opens no file
// yet, so a damaged one is reported by the call that needs it.
func Open() (*Core, error) {
	home, err := config.Home()
	if err != nil {
		return nil, err
	}
	userHome, _ := os.UserHomeDir() // with no home folder there are no credential stores in it
	c := &Core{
		home:       home,
		hidden:     policy.CredentialStores(userHome, home),
		settings:   config.NewStore(home),
		vault:      vault.New(vault.Options{Dir: home, Passphrase: os.Getenv("DUSCODE_VAULT_PASSPHRASE")}),
		guard:      netguard.New(netguard.Options{}),
		sandbox:    sync.OnceValue(sandbox.Probe),
		registries: sync.OnceValue(func() []sandbox.Registry { return sandbox.Registries(context.Background()) }),
	}
	c.Agent = &Agent{core: c, open: map[string]*openSession{}}
	c.Projects, c.Models, c.Policy = &Projects{core: c}, &Models{core: c, connected: map[connection]model.Model{}}, &Policy{c}
	c.Vault, c.Settings = &Vault{c}, &Settings{c}
	c.Browser, c.browsers = &Browser{core: c}, chromium.New(chromium.Options{Home: home, Guard: c.guard})
	c.Connectors = newConnectors(c)
	c.MCP = newMCP(c)
	c.Services, c.Changes, c.History, c.Worktrees = &Services{c}, &Changes{c}, &History{c}, &Worktrees{c}
	c.checkpoints = checkpoint.NewStore(checkpoint.Options{Home: home, Hidden: c.hidden, GetLimit: c.getCheckpointLimit})
	return c, nil
}

// Home is the Duscode folder.
func (c *Core) Home() string { return c.home }

// Close stops all work, ends every command and closes the database.
func (c *Core) Close() error {
	c.Connectors.Cancel()
	c.Agent.closeAll()
	c.MCP.servers.Close()
	c.Browser.close()
	c.probing.Wait()
	c.storeMu.Lock()
	defer c.storeMu.Unlock()
	if c.opened == nil {
		return nil
	}
	return c.opened.Close()
}

// store opens the database when it is first needed, and tries again after a failure.
func (c *Core) store() (*session.Store, error) {
	c.storeMu.Lock()
	defer c.storeMu.Unlock()
	var err error
	if c.opened == nil {
		c.opened, err = session.Open(c.home)
	}
	return c.opened, err
}

func (c *Core) changeSettings(change func(*config.Settings)) error {
	defer c.notices.send(Notice{Topic: SettingsChanged})
	return c.settings.Update(change)
}
