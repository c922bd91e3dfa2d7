package code

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"duscode/backend/connectors"
	"duscode/backend/git"
	"duscode/backend/model"
	"duscode/backend/session"
	"duscode/backend/tool"
)

// ListPullRequestCalls returns the calls that push the current branch and open a pull request for it.
// Of several connected hosts, it takes the one that a remote names.
func ListPullRequestCalls(offers []connectors.Offer, remotes []git.Remote, title, body string) ([]model.ToolCall, error) {
	var apps []string
	for _, offer := range offers {
		hasTool := func(suffix string) bool {
			return slices.ContainsFunc(offer.Tools, func(candidate tool.Tool) bool { return candidate.Name == offer.ID+suffix })
		}
		if hasTool(pushSuffix) && hasTool(createPullSuffix) {
			apps = append(apps, offer.ID)
		}
	}
	if len(apps) == 0 {
		return nil, errors.New("connect GitHub, GitLab or Gitea first, in Settings → Apps & connectors")
	}
	app := apps[0]
	for _, candidate := range apps {
		if len(remotes) > 0 && strings.Contains(remotes[0].Host, candidate) {
			app = candidate
		}
	}
	arguments, err := json.Marshal(map[string]string{"title": title, "body": body})
	return []model.ToolCall{
		{ID: "user-" + rand.Text(), Name: app + pushSuffix, Arguments: "{}"},
		{ID: "user-" + rand.Text(), Name: app + createPullSuffix, Arguments: string(arguments)},
	}, err
}

// CanFollowPush reports whether the remote has the branch after a push with this result.
func CanFollowPush(result session.Event) bool {
	return result.Status == session.Done || result.Status == session.Failed && strings.Contains(result.Text, errAlreadyPushed.Error())
}
