//go:build linux

package checks_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"duscode/backend/model/modeltest"
	"duscode/backend/netguard/netguardtest"
	"duscode/backend/policy"
)

// tunnelClient sends one request through a tunnel, and after the file "go" appears, a second one on it and a third on a new tunnel.
const tunnelClient = `import base64, http.client, os, time, urllib.parse
proxy = urllib.parse.urlparse(os.environ["HTTPS_PROXY"])
def connect():
    connection = http.client.HTTPConnection(proxy.hostname, proxy.port)
    credentials = base64.b64encode(f"{proxy.username}:{proxy.password}".encode()).decode()
    connection.set_tunnel("api.example", 443, {"Proxy-Authorization": "Basic " + credentials})
    return connection
def send(connection):
    try:
        connection.request("GET", "/")
        connection.getresponse().read()
    except OSError as error:
        print(error)
first = connect()
send(first)
open("sent", "w").close()
while not os.path.exists("go"):
    time.sleep(0.02)
send(first)
send(connect())
open("tried", "w").close()
`

func TestAServiceLosesItsOpenAndNewConnectionsOnceTainted(t *testing.T) {
	for _, c := range []struct {
		name, mode   string
		scope        policy.Scope
		readsPage    bool
		requestCount int32
	}{
		{"allowed by the mode", "full-auto", "", true, 1},
		{"allowed once", "auto", "", true, 1},
		{"allowed once, and no page is read", "auto", "", false, 3},
		{"allowed for the session", "auto", policy.ForSession, true, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			var requestCount atomic.Int32
			api := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requestCount.Add(1) }))
			t.Cleanup(api.Close)
			internet := netguardtest.New(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "A page.") }))
			internet.Tunnel("api.example:443", api.Listener.Addr().String())
			command := "python3 client.py & until [ -e sent ]; do sleep 0.02; done; " + server
			middle := shell("true")
			if c.readsPage {
				middle = modeltest.Call("web_fetch", object{"url": "http://news.example/"})
			}
			world := site(t, "", other("service_start", object{"name": "api", "command": command, "port": 8123}), middle,
				shell("touch go; until [ -e tried ]; do sleep 0.02; done"), done)
			world.WriteFile("client.py", tunnelClient)
			world.Setenv("HTTP_PROXY="+internet.URL, "HTTPS_PROXY="+internet.URL)
			run := world.Run(sighted, "--mode="+c.mode, "Read http://news.example/")
			if c.mode == "auto" {
				run.Answer(policy.Answer{Allow: true, Scope: c.scope})
			}
			if results(t, run.Finish(), "done", "done", "done"); requestCount.Load() != c.requestCount {
				t.Errorf("the host got %d requests, want %d", requestCount.Load(), c.requestCount)
			}
		})
	}
}
