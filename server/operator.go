package server

import "context"

// IsOperator reports whether a request is from [Config.Operator], signed in with a browser.
// Owning a household is not enough, since any member can start one.
func IsOperator(ctx context.Context) bool {
	v := visitOf(ctx)
	return v.inHousehold() && v.caller.User == v.server.config.Operator
}
