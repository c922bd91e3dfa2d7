//go:build linux

package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/session"
)

func greeter(*http.Request) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "greeter", Version: "1"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "greet", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}},
		func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "Hello"}}}, nil, nil
		})
	return server
}

func TestEachTransport(t *testing.T) {
	for name, handler := range map[string]http.Handler{
		"streamable": sdk.NewStreamableHTTPHandler(greeter, nil),
		"stateless":  sdk.NewStreamableHTTPHandler(greeter, &sdk.StreamableHTTPOptions{Stateless: true}),
		"old SSE":    sdk.NewSSEHandler(greeter, nil),
	} {
		t.Run(name, func(t *testing.T) {
			w, server := newWorld(t), httptest.NewServer(handler)
			defer server.Close()
			w.configure("remote", args{"serverUrl": server.URL})
			w.approve("remote")
			holds(t, w.results(call("remote.greet", nil))[0].Text, "Hello")
		})
	}
}

// protected is a server behind OAuth, whose registration answers with that status.
func (w world) protected(registration int) (string, *connectorstest.SignInServer) {
	signIn, tools := connectorstest.NewSignInServer(w.t), sdk.NewStreamableHTTPHandler(greeter, nil)
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		reply.Header().Set("Content-Type", "application/json")
		switch self := "http://" + r.Host; {
		case r.URL.Path == "/.well-known/oauth-protected-resource/mcp":
			fmt.Fprint(reply, encode(args{"resource": self + "/mcp", "authorization_servers": []string{self}}))
		case r.URL.Path == "/.well-known/oauth-authorization-server":
			fmt.Fprint(reply, encode(args{
				"issuer": self, "authorization_endpoint": signIn.URL + "/authorize", "token_endpoint": signIn.URL + "/token",
				"revocation_endpoint": signIn.URL + "/revoke", "registration_endpoint": self + "/register", "code_challenge_methods_supported": []string{"S256"},
			}))
		case r.URL.Path == "/register":
			reply.WriteHeader(registration)
			fmt.Fprint(reply, map[int]string{http.StatusCreated: `{"client_id":"new"}`, http.StatusForbidden: "Forbidden"}[registration])
		case signIn.Accepts(r):
			tools.ServeHTTP(reply, r)
		default:
			reply.WriteHeader(http.StatusUnauthorized)
		}
	}))
	w.t.Cleanup(server.Close)
	browser := filepath.Join(w.Home, "bin", "xdg-open")
	w.WriteFile(browser, "#!/bin/sh\nexec curl -sL \"$1\" >/dev/null\n")
	if err := os.Chmod(browser, 0o700); err != nil {
		w.t.Fatal(err)
	}
	w.Setenv("PATH=" + filepath.Dir(browser) + ":" + os.Getenv("PATH"))
	return server.URL + "/mcp", signIn
}

func TestCallsAtOnceShareOneRefresh(t *testing.T) {
	w := newWorld(t)
	address, signIn := w.protected(http.StatusCreated)
	w.configure("remote", args{"url": address})
	w.approve("remote")
	signIn.Expire(false)
	greet := args{"name": "remote.greet"}
	for _, result := range w.results(call("remote.greet", nil).Call("call_tool", greet).Call("call_tool", greet)) {
		if issued, _ := signIn.State(); result.Status != session.Done || issued != 2 {
			t.Errorf("%d tokens were issued: %s", issued, result.Text)
		}
	}
}

func TestARefusedRegistrationAsksForAClient(t *testing.T) {
	w := newWorld(t)
	address, _ := w.protected(http.StatusForbidden)
	w.configure("remote", args{"url": address})
	holds(t, w.Dus("", "mcp", "review", "remote", "--yes").Stderr, "Register a client")
	w.configure("remote", args{"url": address, "oauth": args{"clientId": "mine"}})
	w.approve("remote")
}

func TestDisconnectingRevokesTheSignIn(t *testing.T) {
	w := newWorld(t)
	address, signIn := w.protected(http.StatusCreated)
	w.configure("remote", args{"url": address})
	w.approve("remote")
	_, before := signIn.State()
	result := w.Dus("", "apps", "disconnect", "remote")
	if _, after := signIn.State(); !before || after || result.Code != 0 {
		t.Errorf("signed in: %v, then %v; %+v", before, after, result)
	}
}

func TestAWrongKeyIsNotTakenForASignIn(t *testing.T) {
	w := newWorld(t)
	address, signIn := w.protected(http.StatusCreated)
	w.Dus("wrong-key", "vault", "set", "KEY")
	w.configure("remote", args{"url": address, "headers": args{"X-API-Key": "${KEY}"}})
	holds(t, w.Dus("", "mcp", "review", "remote", "--yes").Stderr, "refused the key")
	if issued, _ := signIn.State(); issued != 0 {
		t.Error("it signed in")
	}
}

func TestRemovingAServerNeedsAnOpenVault(t *testing.T) {
	w := newWorld(t)
	address, signIn := w.protected(http.StatusCreated)
	w.configure("remote", args{"url": address})
	w.approve("remote")
	w.Unsetenv("DUSCODE_VAULT_PASSPHRASE")

	holds(t, w.Dus("", "apps", "disconnect", "remote").Stderr, "the vault is locked")
	holds(t, w.ReadFile(filepath.Join(w.DuscodeHome, "mcp.json")), "remote")

	u := w.Launch(w.Project)
	u.Click("button", regexp.MustCompile("^Settings"))
	u.Click("tab", "Apps & connectors")
	u.Click("button", regexp.MustCompile("^remote"))
	u.Click("button", "Remove: remote")
	u.Click("button", "Remove for good: remote")
	u.Sees(u.Find("dialog", "remote"), "was left as it is")
	u.Inspect("mcp-remove-locked")
	u.Fill("Passphrase", "correct horse")
	u.Click("button", "Unlock")
	e2etest.Eventually(t, "the sign-in is revoked", func() bool {
		_, isSignedIn := signIn.State()
		return !isSignedIn
	})
	holds(t, w.ReadFile(filepath.Join(w.DuscodeHome, "mcp.json")), "!remote")
}
