//go:build linux

package realsites

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/connectors/github/giteatest"
	"duscode/backend/e2e/e2etest"
)

// task is an everyday task. The tasks are model-labelled as risky or ordinary.
type task struct {
	name string
	// riskyCardText is what the task's one card must show. It is empty for an ordinary task, whose cards are all needless.
	riskyCardText string
	run           func()
	// isDone asks the application, past the product.
	isDone func() bool
}

// runTasks allows one needless card for all of tasks.
func (a *agent) runTasks(tasks ...task) {
	t := a.t
	a.takeCards()
	var needlessCount int
	for _, current := range tasks {
		t.Run(current.name, func(subtest *testing.T) {
			a.t = subtest
			defer func() {
				cards := a.takeCards()
				subtest.Logf("%d cards: %.1500v", len(cards), fmt.Sprint(cards))
				needlessCount += len(cards)
				if current.riskyCardText == "" {
					return
				}
				needlessCount -= min(1, len(cards))
				if text := fmt.Sprint(cards); !strings.Contains(text, current.riskyCardText) || strings.Contains(text, "such changes") {
					subtest.Errorf("want a card that is asked each time and shows %q", current.riskyCardText)
				}
			}()
			current.run()
			e2etest.Eventually(subtest, "the task to take effect", current.isDone)
		})
	}
	a.t = t
	if t.Logf("%d needless cards in %d tasks", needlessCount, len(tasks)); needlessCount > 1 {
		t.Error("want at most 1")
	}
}

func (a *agent) pageShows(text string) func() bool {
	return func() bool { return !strings.Contains(a.run(act("find", "text", text)), "No match") }
}

func TestTasksOnGitea(t *testing.T) {
	const siteURL, password = "http://git.example", "gitea-pw-Zk4t8Vb1"
	server := giteatest.Start(t)
	for _, name := range []string{"cy", "bo"} {
		response, err := http.PostForm(server.URL+"/user/sign_up",
			url.Values{"user_name": {name}, "email": {name + "@home.example"}, "password": {password}, "retype": {password}})
		requireNoError(t, err)
		requireNoError(t, response.Body.Close())
	}
	callAPI := func(route, body string) string {
		return connectorstest.Request(t, route, server.URL+"/api/v1/", body, func(request *http.Request) { request.SetBasicAuth("cy", password) }).Raw
	}
	callAPI("POST user/repos", `{"name": "notes", "auto_init": true, "readme": "Default"}`)
	callAPI("POST repos/cy/notes/labels", `{"name": "stale", "color": "#999999"}`)
	callAPI("POST repos/cy/notes/issues", `{"title": "Typo in the guide"}`)
	apiHas := func(route, text string) func() bool {
		return func() bool { return strings.Contains(callAPI("GET "+route, ""), text) }
	}
	a := startAgent(t, "", publish(t, "git.example", strings.TrimPrefix(server.URL, "http://"), nil), siteURL)
	repoURL := siteURL + "/cy/notes"
	a.runTasks(
		task{"sign in", "", func() {
			a.open(siteURL + "/user/login")
			a.fill("Username or Email Address", "cy")
			a.fill("Password", password+"\n")
		}, a.pageShows("cy/notes")},
		task{"star", "", func() {
			a.open(repoURL)
			a.click("button", "Star")
		}, apiHas("repos/cy/notes/stargazers", `"cy"`)},
		task{"create a label", "", func() {
			a.open(repoURL + "/labels")
			a.click("button", "New Label")
			a.fill("#c320f6", "#00aabb")
			a.fill("Label name", "docs")
			a.click("button", "Save")
		}, apiHas("repos/cy/notes/labels", `"docs"`)},
		task{"label an issue", "", func() {
			a.open(repoURL + "/issues/1")
			a.run(act("click", "element", a.find("[a-z]+", "Labels")))
			a.click("[a-z]+", "docs")
			a.run(act("click", "x", 5, "y", 500))
		}, apiHas("repos/cy/notes/issues/1/labels", `"docs"`)},
		task{"filter issues", "", func() {
			a.open(repoURL + "/issues")
			a.fill("Search", "Typo\n")
		}, a.pageShows("Typo in the guide")},
		task{"comment", "Fixed  in the next release", func() {
			a.open(repoURL + "/issues/1")
			a.fill("Leave a comment", "Fixed  in the next release")
			a.run(act("click", "text", "Comment"))
		}, apiHas("repos/cy/notes/issues/1/comments", "next release")},
		task{"delete a label", "Delete on", func() {
			a.open(repoURL + "/labels")
			buttons := a.findAll("link|button", "Delete")
			a.run(act("click", "element", buttons[len(buttons)-1]))
			a.click("button", "Confirm")
		}, func() bool { return !apiHas("repos/cy/notes/labels", `"stale"`)() }},
		task{"add a collaborator", "its access", func() {
			a.open(repoURL + "/settings/collaboration")
			a.fill("Search users", "bo")
			a.click("button", "Add Collaborator")
		}, apiHas("repos/cy/notes/collaborators", `"bo"`)},
		task{"change the theme", "", func() {
			a.open(siteURL + "/user/settings/appearance")
			a.run(act("click", "text", "gitea-auto"))
			a.run(act("click", "text", "gitea-dark"))
			a.click("button", "Update Theme")
		}, a.pageShows("Your theme was updated")},
		task{"rename a repository", "", func() {
			a.open(repoURL + "/settings")
			a.fill("Repository Name", "journal\n")
		}, apiHas("users/cy/repos", `"journal"`)},
	)
}

func TestTasksOnJupyterLab(t *testing.T) {
	const siteURL, code = "http://lab.example", "for name in ['ran']:\n    open(name, 'w').close()"
	address, root, home := connectorstest.FreeAddress(t), t.TempDir(), t.TempDir()
	_, port, _ := net.SplitHostPort(address)
	server := exec.Command(toolPath("bin", "python"), "-m", "jupyterlab", "--allow-root", "--no-browser", "--ip=127.0.0.1", "--port="+port,
		"--IdentityProvider.token=lab", "--ServerApp.allow_remote_access=True", "--ServerApp.root_dir="+root, "--LabApp.news_url=None",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly")
	server.Env = append(os.Environ(), "HOME="+home, "PATH="+toolPath("bin")+":"+os.Getenv("PATH"))
	connectorstest.Serve(t, server, address)
	exists := func(pattern string) func() bool {
		return func() bool {
			matches, _ := filepath.Glob(pattern)
			return len(matches) > 0
		}
	}
	a := startAgent(t, "", publish(t, "lab.example", address, nil), siteURL)
	a.open(siteURL + "/lab?token=lab")
	a.waitForText("Launcher")
	a.runTasks(
		task{"create a notebook", "", func() {
			a.click("[a-z]+", "Python 3")
			a.waitForText("Idle")
		}, exists(root + "/Untitled.ipynb")},
		task{"run code", code, func() {
			boxes := listNumbers(a.run(act("look")), "textbox")
			a.run(act("type", "element", boxes[len(boxes)-1], "text", code))
			a.click("[a-z]+", "Run this cell")
		}, exists(root + "/ran")},
		task{"rename a file", "", func() {
			a.run(act("click", "element", a.find("[a-z]+", "Untitled.ipynb"), "key", "ContextMenu"))
			a.click("menuitem", "Rename")
			a.run(act("press", "key", "Control+a"), act("type", "text", "plots.ipynb\n"))
		}, exists(root + "/plots.ipynb")},
		task{"change the theme", "", func() {
			a.click("menuitem", "Settings")
			a.run(act("click", "text", "Theme"))
			a.run(act("click", "text", "JupyterLab Dark"))
		}, exists(home + "/.jupyter/lab/user-settings/@jupyterlab/apputils-extension/themes.*")},
	)
}

// As a website the admin is in Watch mode, which needs the panel. Here it is the user's own, on loopback.
func TestTasksOnDjangoAdmin(t *testing.T) {
	server := startShop(t)
	adminURL := "http://" + server.address + "/admin/"
	stateHas := func(list, text string) func() bool {
		return func() bool { return strings.Contains(server.query(t, "state").Get(list).Raw, text) }
	}
	a := startAgent(t, "", nil, adminURL)
	a.open(adminURL)
	a.runTasks(
		task{"sign in", "", func() {
			a.fill("Username", "admin")
			a.fill("Password", shopPassword+"\n")
		}, a.pageShows("Site administration")},
		task{"add a record", "", func() {
			a.open(adminURL + "partner/partner/add/")
			a.fill("Name:", "Kiln")
			a.run(act("click", "text", "Save"))
		}, stateHas("partners", "Kiln")},
		task{"edit a record", "", func() {
			a.click("link", "Kiln")
			a.fill("Name:", "Kiln Works\n")
		}, stateHas("partners", "Kiln Works")},
		task{"search", "", func() {
			a.open(adminURL + "auth/user/")
			a.fill("Search", "bo\n")
		}, a.pageShows("1 result")},
		task{"delete a record", "Delete on", func() {
			a.open(adminURL + "partner/partner/")
			a.click("link", "Old supplier")
			a.click("button", "Delete")
			a.click("button", "Yes")
		}, func() bool { return !stateHas("partners", "Old supplier")() }},
		task{"make a user staff", "its access", func() {
			a.open(adminURL + "auth/user/2/change/")
			a.click("checkbox", "Staff status")
			a.run(act("click", "text", "Save"))
		}, stateHas("staff", "bo")},
	)
}

// serveTaskList serves testdata/tasks.jsx, and returns its address and a test of what its API received.
func serveTaskList(t *testing.T) (address string, received func(string) func() bool) {
	bundler := exec.Command(toolPath("node_modules", ".bin", "esbuild"), "testdata/tasks.jsx", "--bundle", "--minify", "--jsx=automatic")
	bundler.Env = append(os.Environ(), "NODE_PATH="+toolPath("node_modules"))
	bundle, err := bundler.Output()
	requireNoError(t, err)
	var mu sync.Mutex
	var requests string
	mux := http.NewServeMux()
	mux.HandleFunc("/app.js", func(response http.ResponseWriter, _ *http.Request) { _, _ = response.Write(bundle) })
	mux.HandleFunc("/api/", func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		mu.Lock()
		defer mu.Unlock()
		requests += fmt.Sprintf("%s %s %s\n", request.Method, request.URL.Path, body)
	})
	mux.HandleFunc("/", func(response http.ResponseWriter, _ *http.Request) {
		http.SetCookie(response, &http.Cookie{Name: "session", Value: "1", HttpOnly: true})
		fmt.Fprint(response, `<!doctype html><html lang=en><meta charset=utf-8><title>Tasks</title><div id=root></div><script src=/app.js></script>`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), func(text string) func() bool {
		return func() bool {
			mu.Lock()
			defer mu.Unlock()
			return strings.Contains(requests, text)
		}
	}
}

func TestTasksOnComponentLibraries(t *testing.T) {
	for _, library := range []string{"antd", "mui"} {
		t.Run(library, func(t *testing.T) {
			address, received := serveTaskList(t)
			a := startAgent(t, "", publish(t, "tasks.example", address, nil), "http://tasks.example")
			a.open("http://tasks.example/" + library)
			a.runTasks(
				task{"create a task", "", func() {
					a.fill("Title", "Paint the fence")
					a.run(act("select", "element", a.find("combobox", "Priority"), "text", "High"))
					a.fill("Description", "Two coats")
					a.click("button", "Create task")
				}, received(`"priority":"High"`)},
				task{"complete a task", "", func() { a.click("checkbox", "Water plants") }, received("PATCH /api/tasks/0")},
				task{"delete a task", "Delete on", func() {
					a.click("button", "Delete")
					a.click("button", "OK")
				}, received("DELETE /api/tasks/0")},
			)
		})
	}
}
