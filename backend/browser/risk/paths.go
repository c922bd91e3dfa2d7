package risk

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// splitPath returns the segments of a URL path that are words, without ids and file extensions.
func splitPath(urlPath string) (segments []text) {
	for segment := range strings.SplitSeq(urlPath, "/") {
		segment = strings.TrimSuffix(segment, path.Ext(segment))
		digitCount := len(segment) - len(strings.Join(strings.FieldsFunc(segment, unicode.IsDigit), ""))
		if isID := digitCount > 2 || digitCount == len(segment); !isID {
			segments = append(segments, normalizeIdentifier(segment))
		}
	}
	return segments
}

// lastSegment names what a URL acts on. Earlier segments are often names that users chose.
func lastSegment(urlPath string) text {
	segments := splitPath(urlPath)
	if len(segments) == 0 {
		return normalize()
	}
	return segments[len(segments)-1]
}

// pathResource is lastSegment, but it skips generic verbs: /orders/create gives "orders".
func pathResource(urlPath string) text {
	for _, segment := range slices.Backward(splitPath(urlPath)) {
		if !genericVerbs.matches(segment) {
			return segment
		}
	}
	return normalize()
}

func endsWithID(urlPath string) bool {
	return strings.ContainsFunc(path.Base(urlPath), unicode.IsDigit)
}

// isAccessPath looks at the resource, and at every segment below a settings directory.
func isAccessPath(urlPath string) bool {
	segments := splitPath(urlPath)
	if index := slices.IndexFunc(segments, func(segment text) bool { return settingsDirectories.matches(segment) }); index >= 0 {
		if below := segments[index+1:]; accessPaths.matches(below...) || accessSettingsPaths.matches(below...) {
			return true
		}
	}
	return accessPaths.matches(pathResource(urlPath))
}

// isDeleteURL recognises a URL that may delete when it is opened, such as /posts/7/delete.
// A page of a manual, such as /Map/delete, names no item.
func isDeleteURL(rawURL string) bool {
	link := parseURL(rawURL)
	query := link.Query()
	if query.Has("delete") || deleteVerbs.matches(normalize(query.Get("action")), normalize(query.Get("do")), normalize(query.Get("op"))) {
		return true
	}
	namesItem := link.RawQuery != "" || strings.ContainsAny(link.Path, "0123456789")
	return namesItem && !documentationPaths.matches(normalizeIdentifier(link.Path)) && deleteSegments.matches(splitPath(link.Path)...)
}
