package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"duscode/backend/connectors"
	"duscode/backend/mcp/client"
	"duscode/backend/mcp/review"
	"duscode/backend/policy"
	"duscode/backend/tool"
)

// resultLimit is how many characters of a result reach the model.
const resultLimit = 60_000

var errChanged = errors.New("This server has changed since the user reviewed it, so nothing was called and its tools are hidden. " +
	"The user can review it in Settings → Apps & connectors, or with `dus mcp review`.")

// request is one thing to ask of a running server.
type request func(ctx context.Context, session *client.Session, progress func(string)) (client.Content, error)

func (s *server) tools(offer *review.Offer) []tool.Tool {
	var tools []tool.Tool
	for i, described := range offer.AllTools() {
		name, class := s.name+"."+described.Name, described.Class()
		built := tool.Raw(name, described.Text(), described.Input, func(_ context.Context, arguments json.RawMessage) (tool.Action, error) {
			ask := func(ctx context.Context, session *client.Session, progress func(string)) (client.Content, error) {
				return session.Call(ctx, described.Name, arguments, progress)
			}
			if i >= len(offer.Tools) {
				ask = reading(described.Name, gjson.ParseBytes(arguments))
			}
			return tool.Do(s.intent(described, class, arguments), func(ctx context.Context, call *tool.Call) (tool.Result, error) {
				return s.call(ctx, call, offer, class, ask)
			}), nil
		}).From("the MCP server " + s.name)
		built.Concurrent, built.Fetches, built.Guide = class == connectors.Read, class == connectors.Read, offer.Instructions
		tools = append(tools, built)
	}
	return tools
}

func reading(reader string, arguments gjson.Result) request {
	return func(ctx context.Context, session *client.Session, _ func(string)) (client.Content, error) {
		switch name := arguments.Get("name").String(); {
		case reader == review.ResourcesList:
			return session.Resources(ctx)
		case reader == review.ResourceRead:
			return session.Resource(ctx, arguments.Get("uri").String())
		case name == "":
			return session.Prompts(ctx)
		default:
			values := map[string]string{}
			for key, value := range arguments.Get("arguments").Map() {
				values[key] = value.String()
			}
			return session.Prompt(ctx, name, values)
		}
	}
}

func (s *server) intent(described review.Tool, class connectors.Class, arguments json.RawMessage) policy.Intent {
	intent := policy.To(class.Effect(), s.name, s.name+": "+described.Name)
	if class == connectors.Confirm {
		intent.Acts[0].Reason = "This tool may send or delete: its name says so, or the server did not say that it is safe."
	} else if class == connectors.Read || !described.Annotations.ClosedWorld {
		intent.Acts = append(intent.Acts, tool.Opening(arguments)...)
	}
	var fields []policy.Field
	gjson.ParseBytes(arguments).ForEach(func(key, value gjson.Result) bool {
		var shown bytes.Buffer
		if value.Type == gjson.String {
			shown.WriteString(value.Str)
		} else {
			_ = json.Indent(&shown, []byte(value.Raw), "", "  ") // it is valid
		}
		fields = append(fields, policy.Code(key.Str, shown.String()))
		return true
	})
	return intent.WithCard(fmt.Sprintf("Run %s on %s?", described.Name, s.name), fields...)
}

// call runs a request, if the server still offers what the call was judged by.
func (s *server) call(ctx context.Context, call *tool.Call, judged *review.Offer, class connectors.Class, ask request) (tool.Result, error) {
	// Its entry may have changed while the card was up.
	now, err := s.servers.find(s.project, s.name)
	if err != nil {
		return tool.Result{}, err
	}
	approved := now.offered()
	r, err := now.runner()
	if err != nil || approved == nil || approved.offer != judged && approved.fingerprint() != review.Fingerprint(judged) {
		return tool.Result{Failed: true, Note: errChanged.Error()}, nil
	}
	v := &visit{call: call, report: call.Progress}
	end := r.visits.begin(ctx, v)
	content, sent, err := v.ask(now, r, approved, ask)
	if errors.Is(err, client.ErrSessionGone) {
		content, sent, err = v.ask(now, r, approved, ask)
	}
	end()

	result := tool.Result{Text: content.Text(), Images: content.Images, Failed: content.Failed, Limit: resultLimit}
	if errors.Is(err, errChanged) {
		return tool.Result{Failed: true, Note: errChanged.Error()}, nil
	}
	if len(v.blocked) > 0 {
		result.Text = strings.TrimSpace(result.Text + "\n[It was not allowed to reach " + strings.Join(v.blocked, ", ") + ".]")
	}
	unheard := slices.ContainsFunc([]error{client.ErrSignIn, client.ErrSessionGone}, func(kind error) bool { return errors.Is(err, kind) })
	if err != nil && sent && class != connectors.Read && ctx.Err() == nil && !unheard && !client.IsRefusal(err) {
		result.Note = tool.UnknownOutcome
	}
	return result, err
}

func (v *visit) ask(s *server, r *runner, approved *approvedOffer, ask request) (content client.Content, sent bool, err error) {
	c, listed, err := v.start(s, r, false)
	if err == nil && listed.fingerprint != approved.fingerprint() {
		if _, listed, err = v.start(s, r, true); err == nil && listed.fingerprint != approved.fingerprint() {
			return content, false, errChanged
		}
	}
	if err != nil {
		return content, false, fmt.Errorf("the server could not be started: %w", err)
	}
	if c.process != nil {
		detach, err := c.process.recorder.Attach(v.ctx)
		defer detach()
		if err != nil {
			return content, false, err
		}
	}
	ctx, timer := tool.WithTimer(v.ctx, s.config.CallTimeout())
	defer timer.Stop()
	defer r.visits.pausing(timer)()
	content, err = ask(ctx, c.session, v.progress)
	switch {
	case err == nil, v.ctx.Err() != nil:
	case ctx.Err() != nil:
		err = fmt.Errorf(`the server did not answer within %s, so the call was cancelled. Its "timeout" sets that limit`, s.config.CallTimeout())
	default:
		if errors.Is(err, client.ErrSignIn) || errors.Is(err, client.ErrSessionGone) {
			c.ended.Store(true)
		}
		err = c.explain(ctx, err)
	}
	return content, true, err
}
