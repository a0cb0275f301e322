package model

import "github.com/kaopu-go/kaopu"

const judgeVar = "KAOPU_MODEL_JUDGE"

// JudgeFromEnv returns the model that KAOPU_MODEL_JUDGE names for evals, or nil.
// It is read as [FromEnv] reads a role, and needs no default model.
func JudgeFromEnv(getenv func(string) string) (kaopu.Model, error) {
	name := env(getenv).get(judgeVar)
	if name == "" {
		return nil, nil
	}
	return env(func(variable string) string {
		if variable == defaultVar && getenv(variable) == "" {
			return name
		}
		return getenv(variable)
	}).model(role{variable: judgeVar, name: name})
}
