package service

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"duscode/backend/netguard"
	"duscode/backend/policy"
	"duscode/backend/tool"
	"duscode/backend/workspace"
)

const (
	maxHosts     = 200
	sourcePrefix = "a service that reached "
)

var (
	errNobodyToAsk    = errors.New("a service can ask for a new host only while Dus starts it or checks a page")
	errApprovalLapsed = errors.New("the session has since read untrusted content or changed its mode; restart the service to ask for the host again")
)

// hosts puts services' connections before the gate. That takes a running call to log them under.
type hosts struct {
	// mu is held while a card is up, so that a call cannot end before its cards do.
	mu    sync.Mutex
	judge func(act policy.Act, command string) error
	// allowed is apart from mu, so that a card holds up no known host.
	allowed sync.Map // reach to approval
	count   int

	latest atomic.Pointer[tool.Call]
	source atomic.Pointer[string] // set once a service has reached a host that is no registry
}

type reach struct {
	service *service
	act     policy.Act
}

// approval is how a service came to reach a host.
type approval struct {
	// verdict is that of the rules: Allow, Review if the reviewer was asked, or Prompt if the user was.
	verdict policy.Verdict
	// wasTainted is set if the session had read untrusted content already, other than its services' downloads.
	wasTainted bool
}

// Preside lets a call answer for the hosts that services reach, until leave is called.
func (m *Manager) Preside(ctx context.Context, call *tool.Call) (leave func()) {
	ctx, cancel := context.WithCancel(ctx)
	m.hosts.latest.Store(call)
	refused := map[policy.Act]error{}
	m.hosts.mu.Lock()
	defer m.hosts.mu.Unlock()
	m.hosts.judge = func(act policy.Act, command string) error {
		if refused[act] == nil {
			refused[act] = call.Permit(ctx, workspace.HostIntent(act, "service", command))
		}
		return refused[act]
	}
	return func() {
		cancel()
		m.hosts.mu.Lock()
		defer m.hosts.mu.Unlock()
		m.hosts.judge = nil
	}
}

// Source names what makes the services' output untrusted, or is "".
func (m *Manager) Source() string {
	if source := m.hosts.source.Load(); source != nil {
		return *source
	}
	return ""
}

func (h *hosts) decider(s *service, command string, work *workspace.Workspace) netguard.Decide {
	return func(ctx context.Context, target netguard.Target) error {
		requested := reach{service: s, act: work.Reaching(ctx, target)}
		if err := h.authorize(requested, command); err != nil {
			fmt.Fprintf(&s.log, "[Duscode: %s was not reached. %v]\n", requested.act.Target, err)
			return err
		}
		if requested.act.Effect == policy.Host {
			netguard.RecheckTunnel(ctx, func() error {
				if h.isApproved(requested) {
					return nil
				}
				fmt.Fprintf(&s.log, "[Duscode: the connection to %s was closed. %v]\n", requested.act.Target, errApprovalLapsed)
				return errApprovalLapsed
			})
		}
		return nil
	}
}

// isApproved reports whether the service has reached the host before, and that approval still holds.
func (h *hosts) isApproved(requested reach) bool {
	stored, isKnown := h.allowed.Load(requested)
	if !isKnown {
		return false
	}
	call := h.latest.Load()
	verdict := call.Preview(workspace.HostIntent(requested.act, "service", ""))
	switch given := stored.(approval); {
	case verdict == policy.Allow || verdict == policy.Deny:
		return verdict == policy.Allow
	case given.verdict != policy.Prompt:
		return verdict == given.verdict
	default:
		return requested.act.Effect != policy.Host || given.wasTainted || !hasOtherTaint(call)
	}
}

// hasOtherTaint leaves out the services' own downloads, which would otherwise end each approval as soon as it is used.
func hasOtherTaint(call *tool.Call) bool {
	return call.IsTaintedBy(func(source string) bool { return !strings.HasPrefix(source, sourcePrefix) })
}

func (h *hosts) authorize(requested reach, command string) error {
	if h.isApproved(requested) {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.isApproved(requested) {
		return nil
	}
	_, wasApproved := h.allowed.Load(requested)
	switch {
	case h.judge == nil && wasApproved:
		return errApprovalLapsed
	case h.judge == nil:
		return errNobodyToAsk
	case h.count >= maxHosts:
		return fmt.Errorf("a session's services can reach %d hosts", maxHosts)
	}
	call := h.latest.Load()
	given := approval{verdict: call.Preview(workspace.HostIntent(requested.act, "service", command)), wasTainted: hasOtherTaint(call)}
	if err := h.judge(requested.act, command); err != nil {
		return err
	}
	h.count++
	h.allowed.Store(requested, given)
	if requested.act.Effect != policy.Registry {
		h.source.CompareAndSwap(nil, new(sourcePrefix+requested.act.Target))
	}
	return nil
}

// asking reports whether a card may be up.
func (h *hosts) asking() bool {
	if !h.mu.TryLock() {
		return true
	}
	h.mu.Unlock()
	return false
}
