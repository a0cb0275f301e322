package mcp

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

// checkable returns a remote tool's schema without the rules that our validator cannot
// apply. The server still applies them. So the schema may admit more than the server's
// does, and never less.
func checkable(schema kaopu.JSON) kaopu.JSON {
	var root map[string]any
	if json.Unmarshal(schema, &root) != nil {
		return schema
	}
	// The validator knows two drafts, and draft 7 is the nearer to the older ones.
	if draft, _ := root["$schema"].(string); strings.Contains(draft, "draft-0") || strings.Contains(draft, "2019-09") {
		root["$schema"] = "http://json-schema.org/draft-07/schema#"
	} else if draft != "https://json-schema.org/draft/2020-12/schema" {
		delete(root, "$schema")
	}
	loosen(root)
	loosened, _ := json.Marshal(root, json.Deterministic(true)) // It was decoded from JSON.
	return loosened
}

// Keywords whose value is a schema or a list of them, and those whose value names several.
var (
	nesting = strings.Fields(`items prefixItems additionalItems unevaluatedItems contains additionalProperties
		unevaluatedProperties propertyNames allOf anyOf oneOf not if then else contentSchema`)
	naming = strings.Fields("properties patternProperties $defs definitions dependentSchemas dependencies")
)

// loosen rewrites a schema or a list of them in place, and reports whether it dropped a rule.
func loosen(value any) (dropped bool) {
	if list, ok := value.([]any); ok {
		for _, s := range list {
			dropped = loosen(s) || dropped
		}
	}
	s, ok := value.(map[string]any)
	if !ok {
		return dropped
	}
	modernizeBounds(s)
	for _, keyword := range naming {
		named, _ := s[keyword].(map[string]any)
		for _, inner := range named {
			dropped = loosen(inner) || dropped
		}
	}
	for _, keyword := range nesting {
		if !loosen(s[keyword]) {
			continue
		}
		// Under these keywords, a looser schema would make the whole one stricter.
		switch dropped = true; keyword {
		case "oneOf":
			s["anyOf"] = s[keyword]
			fallthrough
		case "not", "if", "contains":
			delete(s, keyword)
		}
	}
	return dropPatterns(s) || dropped
}

// dropPatterns removes the patterns that JavaScript has and Go lacks, such as lookarounds.
// The model still reads a value's pattern, in its description.
func dropPatterns(s map[string]any) (dropped bool) {
	if pattern, _ := s["pattern"].(string); !compiles(pattern) {
		description, _ := s["description"].(string)
		s["description"], dropped = strings.TrimSpace(description+"\nIt must match the regular expression "+pattern), true
		delete(s, "pattern")
	}
	patterned, _ := s["patternProperties"].(map[string]any)
	for pattern := range patterned {
		if !compiles(pattern) {
			dropped = true
			delete(patterned, pattern)
			delete(s, "additionalProperties")
			delete(s, "unevaluatedProperties")
		}
	}
	return dropped
}

func compiles(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil
}

// modernizeBounds rewrites the exclusive bounds of draft 4 and OpenAPI 3.0, which are booleans.
func modernizeBounds(s map[string]any) {
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if set, ok := s[exclusive].(bool); ok {
			if delete(s, exclusive); set && s[bound] != nil {
				s[exclusive] = s[bound]
			}
		}
	}
}
