package server

import (
	"context"
	_ "embed"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

//go:embed words.json
var wordFile []byte

// A wordBook holds what the server itself says.
type wordBook struct {
	NoCredential, BadCredential, PeopleOnly, OwnersOnly, NoStudio, NotForViewers phrase
	CrossSite, WrongHost, NoRoute, WrongMethod, Internal, Stopped, NoDatabase    phrase
	TooLarge, TooFast, TooManyRequests, TooManyRuns, TooManyImports, TooMany     phrase
	NoFiles, Incomplete, BadFileName, BadZip, TooManyFiles                       phrase
	BadName, BadRole, BadLanguage, BadZone                                       phrase
	NoMember, NoHousehold, NoSuchCredential, LastOwner                           phrase
	SignInTitle, SignInHow, SignInAs, SpentTitle, SpentLink, SpentInvitation     phrase
	JoinTitle, JoinAs, Join, YourName, NotFoundTitle, RefusedTitle               phrase
	Roles                                                                        map[kaopu.Role]phrase
}

var words = sync.OnceValue(func() (book wordBook) {
	if err := json.Unmarshal(wordFile, &book, json.RejectUnknownMembers(true)); err != nil {
		panic(err)
	}
	return book
})

type phrase kaopu.Text

func (p phrase) with(ctx context.Context, args ...any) string {
	return fmt.Sprintf(kaopu.Text(p).In(Language(ctx)), args...)
}

func (p phrase) err(ctx context.Context, code kaopu.Code, args ...any) error {
	return &kaopu.Error{Code: code, Message: p.with(ctx, args...)}
}
