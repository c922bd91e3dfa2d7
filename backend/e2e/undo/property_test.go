//go:build linux

package undo_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
)

// Every writer adds lines that occur nowhere else, so a line that is missing says whose bytes were lost.
var tokenPattern = regexp.MustCompile(`(user|dus)-\d+-`)

type simulation struct {
	*fixture
	random   *rand.Rand
	sessions [2]string
	nextID   int
	steps    []string

	userTokens []string
	// userRefs are the branches, tags and stashes that the user made, and userCommits their commits on main.
	userRefs, userCommits []string
	// standingTurns has the tokens of each turn that has not been undone, in the order in which they ended.
	standingTurns [][]string
	undoneTurns   [][]string
}

func TestNoInterleavingLosesWhatSomeoneElseWrote(t *testing.T) {
	seedCount, err := strconv.Atoi(cmp.Or(os.Getenv("DUSCODE_UNDO_SEEDS"), "4"))
	if err != nil {
		t.Fatal(err)
	}
	for seed := range seedCount {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			setup := "for name in a b c; do for i in $(seq 20); do echo line-$i-; done >$name; done; echo node_modules >.gitignore; " + commitAll
			s := &simulation{fixture: newFixture(t, setup), random: rand.New(rand.NewPCG(uint64(seed), 16))}
			for range 25 {
				s.runStep()
				s.checkUserWork()
			}
		})
	}
}

func (s *simulation) fail(format string, arguments ...any) {
	s.t.Helper()
	s.t.Fatalf("%s\nafter:\n%s", fmt.Sprintf(format, arguments...), strings.Join(s.steps, "\n"))
}

func (s *simulation) runStep() {
	switch choice := s.random.IntN(10); {
	case choice < 2:
		s.actAsUser()
	case choice < 6:
		s.runTurn(s.random.IntN(2), true)
	case choice < 9:
		s.undoLastTurn()
	default:
		s.redoLastUndo()
	}
}

func (s *simulation) newToken(author string) string {
	s.nextID++
	return fmt.Sprintf("%s-%d-", author, s.nextID)
}

// chooseWrite returns a command that adds a token to a file, in one of the ways that programs do.
func (s *simulation) chooseWrite(token string) string {
	file, line := []string{"a", "b", "c"}[s.random.IntN(3)], 1+s.random.IntN(20)
	return []string{
		fmt.Sprintf("echo %s >>%s", token, file),
		fmt.Sprintf("sed -i '/^line-%d-/a %s' %s", line, token, file),
		fmt.Sprintf(`text=$(sed '%di %s' %s); echo "$text" >%[3]s`, line, token, file),
		fmt.Sprintf("mkdir -p d; echo %s >>d/%d", token, line%3),
	}[s.random.IntN(4)]
}

func (s *simulation) actAsUser() {
	token := s.newToken("user")
	script := s.chooseWrite(token)
	s.userTokens = append(s.userTokens, token)
	s.runAsUser(script)
	switch s.random.IntN(6) {
	case 0:
		script += "; commit"
		s.userCommits = append(s.userCommits, s.runAsUser("git add -A; git commit -qm "+token+"; git rev-parse HEAD"))
	case 1:
		script += "; branch"
		s.userRefs = append(s.userRefs, s.runAsUser("git branch "+token+"; git rev-parse HEAD")+" "+token)
	case 2:
		script += "; stash"
		s.userRefs = append(s.userRefs, s.runAsUser("echo "+token+" >>a; id=$(git stash create); git stash store -m "+token+" $id; echo $id")+" "+token)
	}
	s.steps = append(s.steps, "user: "+script)
}

// runTurn writes with a file tool and a command. In the middle of the command, others write, and it may be stopped or killed.
func (s *simulation) runTurn(session int, mayOverlap bool) {
	tokens := []string{s.newToken("dus"), s.newToken("dus"), s.newToken("dus")}
	file, anchor := []string{"a", "b", "c"}[s.random.IntN(3)], fmt.Sprintf("line-%d-\n", 1+s.random.IntN(20))
	git := []string{"true", "git status", "git add -A", "git commit -qam dus", "git branch " + tokens[0], "git gc -q"}[s.random.IntN(6)]
	pause, waitForPause, resume := s.pauseCommand(tokens[0])
	command := strings.Join([]string{s.chooseWrite(tokens[1]), git, pause, s.chooseWrite(tokens[2])}, "; ")
	s.steps = append(s.steps, fmt.Sprintf("session %d: edit %s with %s; %s", session, file, tokens[0], strings.Replace(command, pause, "pause", 1)))
	arguments := []string{s.addTask(modeltest.Call("read_file", object{"path": file}), editFile(file, anchor, anchor+tokens[0]+"\n"), shell(command))}
	if s.sessions[session] != "" {
		arguments = append(arguments, "--resume", s.sessions[session])
	}
	run := s.Run(arguments...)
	waitForPause()

	ending := s.random.IntN(4)
	if ending == 0 { // A killed turn counts as ended when it last did anything.
		s.steps = append(s.steps, fmt.Sprint("session ", session, " is killed"))
		run.Signal(os.Kill)
		s.finishTurn(session, run, tokens[:2])
	}
	if s.random.IntN(3) > 0 {
		s.actAsUser()
	}
	if mayOverlap && s.random.IntN(3) == 0 {
		s.runTurn(1-session, false)
	}
	switch ending {
	case 0:
	case 1:
		s.steps = append(s.steps, fmt.Sprint("session ", session, " is stopped"))
		run.Signal(os.Interrupt)
		s.finishTurn(session, run, tokens[:2])
	default:
		s.steps = append(s.steps, fmt.Sprint("session ", session, " goes on"))
		resume()
		s.finishTurn(session, run, tokens)
	}
}

func (s *simulation) finishTurn(session int, run *e2etest.Run, tokens []string) {
	result := run.Wait()
	s.sessions[session] = result.Events[0].Session
	time.Sleep(userReactionTime)
	present := s.listTokens()
	if slices.ContainsFunc(tokens, func(token string) bool { return !present[token] }) {
		s.fail("the turn did not write %q: %v", tokens, result)
	}
	s.standingTurns = append(s.standingTurns, tokens)
}

func (s *simulation) listTokens() map[string]bool {
	tokens := map[string]bool{}
	for _, token := range tokenPattern.FindAllString(s.runAsUser("cat a b c d/*"), -1) {
		tokens[token] = true
	}
	return tokens
}

func (s *simulation) undoLastTurn() {
	before := s.listTokens()
	result := s.Dus("", "undo", "--skip")
	s.steps = append(s.steps, "undo: "+strings.ReplaceAll(result.Stdout+result.Stderr, "\n", "; "))
	var own []string
	if last := len(s.standingTurns) - 1; last >= 0 {
		own, s.standingTurns = s.standingTurns[last], s.standingTurns[:last]
	}
	after := s.listTokens()
	for token := range before {
		if !after[token] && !slices.Contains(own, token) {
			s.fail("undoing %q removed %s", own, token)
		}
	}
	isComplete := !strings.Contains(result.Stdout, "Left alone")
	if isComplete && slices.ContainsFunc(own, func(token string) bool { return after[token] }) {
		s.fail("undoing %q left some of it, and did not say so", own)
	}
	if strings.Contains(result.Stdout, "Put back") {
		maps.DeleteFunc(before, func(token string, _ bool) bool { return after[token] })
		s.undoneTurns = append(s.undoneTurns, slices.Collect(maps.Keys(before)))
	}
}

// redoLastUndo is followed by an undo, so that the order of the standing turns stays known.
func (s *simulation) redoLastUndo() {
	if len(s.undoneTurns) == 0 {
		return
	}
	before, removed := s.listTokens(), s.undoneTurns[len(s.undoneTurns)-1]
	id := strings.Fields(regexp.MustCompile(`(?m)^.*  Undo of .*$`).FindString(s.Dus("", "undo", "--list").Stdout))[0]
	result := s.Dus("", "undo", "--redo", id)
	s.steps = append(s.steps, "redo: "+strings.ReplaceAll(result.Stdout+result.Stderr, "\n", "; "))
	after := s.listTokens()
	for token := range before {
		if !after[token] {
			s.fail("the redo removed %s", token)
		}
	}
	if result.Code == 0 && slices.ContainsFunc(removed, func(token string) bool { return !after[token] }) {
		s.fail("the redo did not bring back %q, and did not say so", removed)
	}
	s.checkUserWork()
	if !strings.Contains(result.Stdout, "Put back") {
		return
	}
	result = s.Dus("", "undo", "--redo", strings.Fields(s.Dus("", "undo", "--list").Stdout)[0])
	if got := s.listTokens(); !maps.Equal(got, before) {
		s.fail("taking the redo back left %v, want %v: %v", got, before, result)
	}
}

func (s *simulation) checkUserWork() {
	present := s.listTokens()
	for _, token := range s.userTokens {
		if !present[token] {
			s.fail("the user's line %s is lost", token)
		}
	}
	refs := s.runAsUser("git for-each-ref --format='%(objectname) %(refname:short)'; git stash list --format='%H %gs'")
	for _, ref := range s.userRefs {
		if !strings.Contains(refs, ref) {
			s.fail("the user's %s is lost from:\n%s", ref, refs)
		}
	}
	history := s.runAsUser("git rev-list HEAD")
	for _, commit := range s.userCommits {
		if !strings.Contains(history, commit) {
			s.fail("the user's commit %s is lost", commit)
		}
	}
	if output := s.runAsUser("git fsck --no-dangling --connectivity-only"); output != "" {
		s.fail("the repository is damaged: %s", output)
	}
}
