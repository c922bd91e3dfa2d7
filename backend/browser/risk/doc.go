// Package risk classifies what a browser step or request would do, as an intent for the policy to decide on.
// It does no I/O and keeps no state.
//
// Classification has two stages. extractFeatures reduces the step, its form, its page and any
// request to features. Then tables of named rules are matched against those:
//
//   - forbiddenRules: steps that are left to the user.
//   - approvalRules: steps that may need a card before they run.
//   - requestRules: state-changing requests and WebSocket messages that follow a step.
//
// Structure decides in any language: field types, autocomplete tokens, amounts of money, and the
// identifiers in field names and endpoints. The words of a label add to that in the languages of
// the lexicon. A request that no rule recognises asks.
package risk
