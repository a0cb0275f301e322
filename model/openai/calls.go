package openai

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

type callFragment struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	ExtraContent *kaopu.JSON `json:"extra_content"`
}

// arguments should come as JSON in a string, but some servers send the object.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if kaopu.JSON(data).Kind() == '{' {
		*a = arguments(data)
		return nil
	}
	return wire.Unmarshal(data, (*string)(a))
}

type partialCall struct {
	index     *int
	id, name  string
	arguments strings.Builder
	extra     kaopu.JSON
}

// A callList puts tool calls together from their fragments.
type callList []*partialCall

// add takes the next fragment, which if whole is a call by itself.
func (l *callList) add(f callFragment, whole bool) {
	call := l.owner(f)
	if call == nil || whole {
		call = &partialCall{index: f.Index}
		*l = append(*l, call)
	}
	if call.id == "" {
		call.id = f.ID
	}
	if f.Function.Name != call.name {
		call.name += f.Function.Name
	}
	call.arguments.WriteString(string(f.Function.Arguments))
	if f.ExtraContent != nil {
		call.extra = *f.ExtraContent
	}
}

// owner returns the call that f continues, or nil if f starts one.
func (l callList) owner(f callFragment) *partialCall {
	named := f.Function.Name != ""
	indexKnown := f.Index != nil && slices.ContainsFunc(l, func(call *partialCall) bool { return call.index != nil && *call.index == *f.Index })
	for _, call := range slices.Backward(l) {
		otherIndex := f.Index != nil && call.index != nil && *f.Index != *call.index
		switch {
		case f.ID != "" && f.ID != call.id:
			if call.id == "" && call.name == "" && !otherIndex {
				return call // Its signature came first.
			}
		case otherIndex && (f.ID == "" || named || indexKnown):
		case named && strings.HasPrefix(string(f.Function.Arguments), "{") && wire.IsObject(call.arguments.String()):
			return nil // Parallel calls that neither id nor index tells apart.
		default:
			return call
		}
	}
	// A signature in a delta of its own may have an index of its own too.
	if len(l) > 0 && f.ExtraContent != nil && f.ID == "" && !named && l[len(l)-1].extra == nil {
		return l[len(l)-1]
	}
	return nil
}

// finish returns the calls and, if any of them has extra content, that of each.
func (l callList) finish() (calls []kaopu.ToolCall, extras []kaopu.JSON) {
	signed := slices.ContainsFunc(l, func(call *partialCall) bool { return call.extra != nil })
	for _, call := range l {
		if call.name == "" && call.arguments.Len() == 0 {
			continue
		}
		calls = append(calls, kaopu.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
		if signed {
			extras = append(extras, call.extra)
		}
	}
	return calls, extras
}
