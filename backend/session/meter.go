package session

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"duscode/backend/model"
)

// Budget is the most dollars that a session, and all sessions in a day, may spend. 0 is no limit.
type Budget struct{ Session, Day float64 }

// BudgetSet is the event that gives a session a cap of its own, in place of the one in Settings. Text is the dollars, as a decimal number.
const BudgetSet Type = "budget"

// SetBudget gives the session its own cap from now on. With 0 it changes nothing.
func (l *Log) SetBudget(dollars float64) error {
	if dollars <= 0 || dollars == l.State().Budget {
		return nil
	}
	return l.Append(Event{Type: BudgetSet, Text: strconv.FormatFloat(dollars, 'f', -1, 64)})
}

// Meter prices a session's requests, and keeps them within its budget.
type Meter struct {
	Log   *Log
	Price func(ref string) (model.Price, bool)
	// Budget gives the caps as they are now.
	Budget func() Budget
}

// Spend is what a model's usage cost.
func (m *Meter) Spend(ref string, usage model.Usage) *Spend {
	price, known := m.Price(ref)
	return &Spend{Usage: usage, Dollars: price.Cost(usage), Unpriced: !known}
}

// Charge logs usage that no other event accounts for.
func (m *Meter) Charge(ref string, usage model.Usage) error {
	return m.Log.Append(Event{Type: Charge, Model: ref, Spend: m.Spend(ref, usage)})
}

// ChargeUnfinished logs a reply that was stopped or broke off, estimating what the provider did not report.
func (m *Meter) ChargeUnfinished(ref string, request model.Request, partial model.Reply) error {
	usage := partial.Usage
	usage.Output = max(usage.Output, partial.Message.Tokens())
	if usage.Input+usage.CacheRead+usage.CacheWrite == 0 {
		input := request.Tokens()
		if request.CacheKey != "" {
			usage.CacheRead = min(input, m.Log.State().ContextTokens)
		}
		usage.Input = input - usage.CacheRead
	}
	return m.Charge(ref, usage)
}

// Reserve holds back money for a request that needs least and could use most, so that requests
// which run at once, in any process, cannot each spend the same dollars. It waits if those leave
// too little. Call release once the request's spend is logged.
func (m *Meter) Reserve(ctx context.Context, ref string, least, most model.Usage) (dollars float64, release func(), err error) {
	const lookAgainAfter = 100 * time.Millisecond
	for {
		budget := m.Budget()
		budget.Session = cmp.Or(m.Log.State().Budget, budget.Session)
		if budget == (Budget{}) {
			return math.Inf(1), func() {}, nil
		}
		price, known := m.Price(ref)
		if !known {
			return 0, nil, fmt.Errorf(`a budget needs the price of %s, which is unknown. Add it under "prices" in settings.json, with "input" and "output", or as {} if it is free`, ref)
		}
		if dollars, release, err = m.tryReserve(budget, price.Cost(least), price.Cost(most)); release != nil || err != nil {
			return dollars, release, err
		}
		select {
		case <-time.After(lookAgainAfter):
		case <-ctx.Done():
			return 0, nil, ctx.Err()
		}
	}
}

// tryReserve returns neither a release nor an error if it is worth waiting.
func (m *Meter) tryReserve(budget Budget, least, most float64) (dollars float64, release func(), err error) {
	// Holds are read before spend, so a request that ends in between counts twice, not never.
	holds, err := m.Log.store.openHolds(m.Log.id)
	if err != nil {
		return 0, nil, err
	}
	defer holds.close()
	today, err := m.Log.store.spentToday()
	if err != nil {
		return 0, nil, err
	}
	left, free := math.Inf(1), math.Inf(1)
	state, sessionAdvice := m.Log.State(), ""
	if state.Budget > 0 {
		sessionAdvice = ", with dus run --resume and a higher --budget"
	}
	for _, limit := range []struct {
		whose, advice    string
		cap, spent, held float64
	}{{"the session's", sessionAdvice, budget.Session, state.Spend.Dollars, holds.ofSession}, {"today's", "", budget.Day, today, holds.ofAll}} {
		if limit.cap == 0 {
			continue
		}
		if left, free = min(left, limit.cap-limit.spent), min(free, limit.cap-limit.spent-limit.held); left <= 0 || left < least {
			return 0, nil, fmt.Errorf("$%.4f of %s $%g budget is spent, and the next step could pass it. Raise the budget to go on%s",
				limit.spent, limit.whose, limit.cap, limit.advice)
		}
	}
	// A quarter of the longest reply is still a long one.
	if free < left && free < max(least, most/4) {
		return 0, nil, nil
	}
	release, err = holds.add(min(free, most))
	return free, release, err
}

func (s *Store) spentToday() (dollars float64, err error) {
	days, err := s.Spending(StartOfDay(0))
	for _, day := range days {
		dollars += day.Spend.Dollars
	}
	return dollars, err
}
