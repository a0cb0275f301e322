package kaopu

import "context"

// A Catalog describes what is registered, as one caller may use it.
type Catalog struct {
	Agents []AgentInfo `json:"agents"`
	// Tools lists tools, actions, skills and workflows.
	Tools     []ToolInfo     `json:"tools"`
	Importers []ImporterInfo `json:"importers"`
	Scorers   []*Scorer      `json:"scorers"`
}

// AgentInfo describes an [Agent].
type AgentInfo struct {
	Name         string   `json:"name"`
	Title        Text     `json:"title"`
	Description  string   `json:"description"`
	Starters     []Text   `json:"starters"`
	Instructions string   `json:"-"`
	Tools        []string `json:"tools"`
	// Model names the model that answers this caller.
	Model   string `json:"model"`
	Offline bool   `json:"offline"`
}

// ToolInfo describes a tool, an action, a skill or a workflow.
type ToolInfo struct {
	Name        string `json:"name"`
	Kind        Kind   `json:"kind"`
	Description string `json:"description"`
	// Input and Output are JSON Schemas. Output is nil for a recursive type.
	Input    JSON      `json:"input"`
	Output   JSON      `json:"output,omitzero"`
	Steps    []Step    `json:"steps,omitempty"`
	Failures []Failure `json:"failures,omitempty"`
}

// ImporterInfo describes an [Importer].
type ImporterInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Catalog lists what the caller of ctx may use, in the order of registration.
func (a *App) Catalog(ctx context.Context) Catalog {
	caller, r := CallerOf(ctx), &a.registry
	catalog := Catalog{Scorers: snapshot(r, &r.scorers)}
	for _, ag := range snapshot(r, &r.agents) {
		model := a.modelsFor(ag, caller)[0].Info()
		info := AgentInfo{Name: ag.Name, Title: ag.Title, Description: ag.Description, Starters: ag.Starters,
			Instructions: ag.Instructions, Model: model.Name, Offline: model.Offline}
		for _, spec := range ag.specs(caller) {
			info.Tools = append(info.Tools, spec.Name)
		}
		catalog.Agents = append(catalog.Agents, info)
	}
	for _, c := range snapshot(r, &r.callables) {
		if c.allows(caller) {
			catalog.Tools = append(catalog.Tools, ToolInfo{Name: c.name, Kind: c.kind, Description: c.description,
				Input: c.schema.text, Output: outputSchema(c.out), Steps: c.steps, Failures: c.failures})
		}
	}
	for _, importer := range snapshot(r, &r.importers) {
		catalog.Importers = append(catalog.Importers, ImporterInfo{importer.Name, importer.Description})
	}
	return catalog
}
