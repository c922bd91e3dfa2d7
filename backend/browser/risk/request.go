package risk

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"duscode/backend/browser/tab"
	"duscode/backend/policy"
)

// MethodSocketMessage is the Method of a Request that is a WebSocket message.
const MethodSocketMessage = "MESSAGE"

// maxClassifiedParameters bounds the work on a large document. The card is not limited by it.
const maxClassifiedParameters = 500

// Request is one that may change something: a WebSocket message, or any method but GET, HEAD and OPTIONS.
type Request struct {
	Method, URL string
	Body        []byte
	// Beacon marks sendBeacon and ping requests, and Background those that no input caused.
	Beacon, Background bool
	// Typed is the text that Dus typed lately. Passwords are those that it typed, which a page may send under any name.
	Typed, Passwords []string
}

type requestFeatures struct {
	Request
	path       string
	parameters []parameter
	// fields are the parameters that have a value, classified by their names.
	fields     fieldSet
	operations []graphQLOperation
	// commands are the names of what is called: the endpoint's last segment, GraphQL operations and parameters such as action.
	commands []text
}

// ClassifyRequest classifies a request that follows step. The intent has no acts if the request may just go.
func ClassifyRequest(step Step, request Request) Assessment {
	f := extractFeatures(step)
	f.request = extractRequestFeatures(request)
	matched, _ := findRule(requestRules, f) // the last rule matches everything
	deferred, isFound := findDeferredRule(f)
	if isFound && isFromStep(f) && !onlyReads(f) && matched.outcome.effect != policy.NeverDone {
		matched = deferred
	}
	result := Assessment{Rules: []string{matched.name}}
	if matched.outcome == pass {
		return result
	}
	fields, isComplete := buildRequestCard(f)
	if !isComplete && !isSameSiteRequest(f) && matched.outcome.effect != policy.NeverDone {
		matched.outcome = tooLarge
	}
	host := hostOf(request.URL)
	result.Intent = policy.Intent{
		Summary: "Send a request to " + host, Acts: []policy.Act{f.newAct(matched.outcome)}, Title: matched.outcome.title + " " + host, Fields: fields,
	}
	return result
}

// ClassifyCrossSite classifies a request that takes a form, or a preview's data, from pageURL to another site.
// previewOnlyReason is that of the step before it.
func ClassifyCrossSite(request Request, pageURL, previewOnlyReason string) policy.Intent {
	host := hostOf(request.URL)
	f := &features{request: extractRequestFeatures(request)}
	fields, isComplete := listParameters(f)
	act := policy.Act{Effect: policy.Outward, Target: host, Reason: "The page wants to send this to a different site."}
	if IsLivePayment(host) {
		previewOnlyReason = purchase.reason
	}
	if previewOnlyReason != "" {
		act.Effect, act.Reason = policy.NeverDone, "The page tried to send this step's data to another site. "+previewOnlyReason
	} else if !isComplete {
		act = f.newAct(tooLarge)
	}
	intent := policy.Intent{Summary: "Send a request to " + host, Acts: []policy.Act{act}}
	return intent.WithCard("Let the page send this to another site", append(fields, describeDestination(f), policy.Code("Page", pageURL))...)
}

func extractRequestFeatures(request Request) *requestFeatures {
	if request.Method == MethodSocketMessage {
		return newRequestFeatures(request, parseSocketMessage(request.Body))
	}
	return newRequestFeatures(request, parseBody(request.Body))
}

// predictRequest returns the request that the step's form would send if no script changed it.
func predictRequest(f *features) *requestFeatures {
	var parameters []parameter
	for _, source := range f.predictFields(f.Target.Form.Fields) {
		parameters = append(parameters, parameter{source.Name, source.Value})
	}
	return newRequestFeatures(Request{Method: http.MethodPost, URL: f.formURL(), Typed: []string{f.typedText()}}, parameters)
}

func newRequestFeatures(request Request, parameters []parameter) *requestFeatures {
	destination := parseURL(request.URL)
	r := &requestFeatures{Request: request, path: destination.Path, parameters: parameters, operations: parseGraphQL(request.Body)}
	if request.Method != MethodSocketMessage {
		r.commands = append(r.commands, lastSegment(r.path))
	}
	for _, operation := range r.operations {
		r.commands = append(r.commands, normalizeIdentifier(operation.OperationName), normalizeIdentifier(operation.firstField()))
	}
	for _, p := range slices.Concat(parseQuery(destination.RawQuery), parameters[:min(len(parameters), maxClassifiedParameters)]) {
		if p.value == "" {
			continue
		}
		classified := classifyParameter(p)
		r.fields = append(r.fields, classified)
		if commandParameterNames.matches(classified.names[0]) {
			r.commands = append(r.commands, normalizeIdentifier(fmt.Sprintf("%.80s", p.value)))
		}
	}
	return r
}

func classifyParameter(p parameter) field {
	source := tab.Field{Name: p.name, Type: "text", Value: p.value, Filled: true}
	if passwordNames.matches(normalizeIdentifier(p.name)) {
		source.Type = "password"
	}
	return classifyField(source)
}

// firstField is the name of the first field that the operation selects.
func (o graphQLOperation) firstField() string {
	_, selection, _ := strings.Cut(o.Query, "{")
	if end := strings.IndexAny(selection, "({}"); end >= 0 {
		return selection[:end]
	}
	return ""
}

// endpoint is the target of a SiteChange. One URL serves all of a GraphQL site's operations, so they are part of it.
func (r *requestFeatures) endpoint() string {
	destination := parseURL(r.URL)
	parts := []string{r.Method, destination.Host + destination.EscapedPath()}
	for _, operation := range r.operations {
		parts = append(parts, cmp.Or(operation.OperationName, fmt.Sprintf("%.80s", strings.Join(strings.Fields(operation.Query), " "))))
	}
	return strings.Join(parts, " ")
}
