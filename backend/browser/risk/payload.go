package risk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxJSONDepth bounds recursion. A deeper value is kept as its JSON text.
const maxJSONDepth = 12

// parameter is one value of a request. A nested JSON value is named by its path, such as user.name.
type parameter struct{ name, value string }

// parseBody reads JSON, multipart and URL-encoded bodies. Any other body is one parameter with no name.
func parseBody(body []byte) []parameter {
	if len(body) == 0 {
		return nil
	}
	if value := gjson.ParseBytes(body); value.Type == gjson.JSON && gjson.ValidBytes(body) {
		return flattenJSON("", value, 0)
	}
	if parameters, err := parseMultipart(body); err == nil {
		return parameters
	}
	source := strings.ToValidUTF8(string(body), "\uFFFD")
	if strings.Contains(source, "=") && !strings.ContainsAny(source, " \n\"{<") {
		return parseQuery(source)
	}
	return []parameter{{value: source}}
}

// parseQuery keeps the order of the parameters, which url.ParseQuery loses.
func parseQuery(query string) (parameters []parameter) {
	unescape := func(escaped string) string {
		if plain, err := url.QueryUnescape(escaped); err == nil {
			return plain
		}
		return escaped
	}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		parameters = append(parameters, parameter{unescape(name), unescape(value)})
	}
	return parameters
}

func flattenJSON(name string, value gjson.Result, depth int) (parameters []parameter) {
	if value.Type != gjson.JSON || depth == maxJSONDepth {
		return []parameter{{name, value.String()}}
	}
	for key, member := range value.ForEach {
		memberName := strings.TrimPrefix(name+"."+key.String(), ".")
		parameters = append(parameters, flattenJSON(memberName, member, depth+1)...)
	}
	return parameters
}

func parseMultipart(body []byte) (parameters []parameter, err error) {
	firstLine, _, _ := bytes.Cut(body, []byte("\r\n"))
	boundary, isMultipart := bytes.CutPrefix(firstLine, []byte("--"))
	if !isMultipart {
		return nil, fmt.Errorf("the body starts with %.20q, which is not a multipart boundary", firstLine)
	}
	reader := multipart.NewReader(bytes.NewReader(body), string(boundary))
	for {
		part, err := reader.NextRawPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF means a truncated body.
			return parameters, nil
		} else if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		value := strings.ToValidUTF8(string(content), "\uFFFD")
		if part.FileName() != "" {
			value = "File " + part.FileName() + "\n" + value
		}
		parameters = append(parameters, parameter{part.FormName(), value})
	}
}

// parseSocketMessage also finds the JSON objects inside a framed message, such as Socket.IO's or Jupyter's.
func parseSocketMessage(message []byte) (parameters []parameter) {
	for remaining := message; ; {
		start := bytes.IndexAny(remaining, "{[")
		if start < 0 {
			break
		}
		length := measureJSON(remaining[start:])
		if length > 0 {
			parameters = append(parameters, flattenJSON("", gjson.ParseBytes(remaining[start:start+length]), 0)...)
		}
		remaining = remaining[start+max(1, length):]
	}
	if len(parameters) == 0 {
		return parseBody(message)
	}
	return parameters
}

// measureJSON returns the length of the JSON value that data starts with, or 0.
func measureJSON(data []byte) int {
	decoder := json.NewDecoder(bytes.NewReader(data))
	var value json.RawMessage
	if decoder.Decode(&value) != nil {
		return 0
	}
	return len(value)
}

type graphQLOperation struct{ Query, OperationName string }

// parseGraphQL returns the operations of a body that is one, or a batch of them.
func parseGraphQL(body []byte) []graphQLOperation {
	batch := make([]graphQLOperation, 1)
	if json.Unmarshal(body, &batch[0]) != nil && json.Unmarshal(body, &batch) != nil {
		return nil
	}
	if slices.ContainsFunc(batch, func(o graphQLOperation) bool { return !strings.Contains(o.Query, "{") && o.OperationName == "" }) {
		return nil
	}
	return batch
}

var (
	queryKeywords   = newPhraseList(`^query, ^fragment`)
	mutationKeyword = newPhraseList(`mutation`)
)

// isQuery is false for a persisted operation, whose text is not in the request.
func (o graphQLOperation) isQuery() bool {
	query := normalize(o.Query)
	startsAsQuery := queryKeywords.matches(query) || strings.HasPrefix(strings.TrimSpace(o.Query), "{")
	return startsAsQuery && strings.Contains(o.Query, "{") && !mutationKeyword.matches(query)
}
