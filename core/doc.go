// Package core defines the values that pass between the parts of Kaopu: callers,
// errors, drafts, events, results and the requests that a model gets.
//
// Package kaopu has an alias for each one that an assistant's author needs, so most
// programs never import this package. Its other names serve those who write a model
// adapter, a front end or a tracer.
package core
