package kaopu

import (
	"github.com/kaopu-go/kaopu/core"
)

// These names are in package core.

type Citation = core.Citation
type Gap = core.Gap
type Role = core.Role
type Tier = core.Tier
type EventType = core.EventType
type Kind = core.Kind
type Start = core.Start
type StepState = core.StepState
type ModelCall = core.ModelCall
type ContextTokens = core.ContextTokens
type Withheld = core.Withheld
type Finish = core.Finish
type Card = core.Card
type Status = core.Status
type Observer = core.Observer
type DraftState = core.DraftState
type DraftFilter = core.DraftFilter
type ModelRole = core.ModelRole
type ToolSpec = core.ToolSpec
type Speaker = core.Speaker
type Message = core.Message
type Opaque = core.Opaque
type Embedder = core.Embedder
type Catalog = core.Catalog
type AgentInfo = core.AgentInfo
type ToolInfo = core.ToolInfo
type ImporterInfo = core.ImporterInfo
type Failure = core.Failure
type Scorer = core.Scorer
type DryRun = core.DryRun
type Price = core.Price
type Usage = core.Usage
type Code = core.Code
type Effects = core.Effects
type Effect = core.Effect
type Page = core.Page
type RunFilter = core.RunFilter

const TierBasic = core.TierBasic
const TierStandard = core.TierStandard
const TierPro = core.TierPro
const EventWait = core.EventWait
const EventToolCall = core.EventToolCall
const EventToolResult = core.EventToolResult
const EventModel = core.EventModel
const EventWithheld = core.EventWithheld
const KindAgent = core.KindAgent
const KindTool = core.KindTool
const KindAction = core.KindAction
const KindSkill = core.KindSkill
const KindWorkflow = core.KindWorkflow
const KindDecision = core.KindDecision
const StatusQueued = core.StatusQueued
const StatusRunning = core.StatusRunning
const StatusWaiting = core.StatusWaiting
const StatusFinished = core.StatusFinished
const StatusStopped = core.StatusStopped
const StatusFailed = core.StatusFailed
const Committing = core.Committing
const Superseded = core.Superseded
const Expired = core.Expired
const Failed = core.Failed
const Unknown = core.Unknown
const DefaultModel = core.DefaultModel
const FastModel = core.FastModel
const ReasoningModel = core.ReasoningModel
const FromUser = core.FromUser
const FromAssistant = core.FromAssistant
const FromTool = core.FromTool
const OverBudget = core.OverBudget
const Unsettled = core.Unsettled
const MaxText = core.MaxText

var LanguageOf = core.LanguageOf
var ParseLanguage = core.ParseLanguage
var ParsePhrases = core.ParsePhrases
var EstimateTokens = core.EstimateTokens

type Thread = core.Thread
