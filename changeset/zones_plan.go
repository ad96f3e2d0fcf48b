package changeset

import (
	"fmt"
	"slices"
	"time"
)

// A ZonePlan is one zone's part in a change of several zones.
type ZonePlan struct {
	// Plan is nil if the zone has an Err or is read-only.
	Plan *Plan
	// Stages has the stage of each of the plan's batches, counted from 0 and never falling.
	// If it is nil, every batch is in stage 0.
	Stages []int
	// Wait is not zero if the zone loses its delegation and the plan skips its removals for
	// that reason. They are safe this long after the last stage is INSYNC.
	Wait time.Duration
	// Err says why the zone has no plan. It is [Problems], unless the zone's input had an error.
	Err error
}

// ZonePlans changes several zones in stages. The zones of one stage can be changed side by
// side. Start a stage only when every batch of the stages before it is INSYNC, as each zone
// reaches Route 53's name servers at a time of its own.
type ZonePlans []ZonePlan

// StageOf returns the stage of one of the plan's batches.
func (p ZonePlan) StageOf(batch int) int {
	if batch < 0 || batch >= len(p.Stages) {
		return 0
	}
	return p.Stages[batch]
}

// Stage returns the plan of the zone's batches in one stage, with the whole plan's warnings.
func (p ZonePlan) Stage(n int) *Plan {
	whole := p.Plan.inner()
	part := whole.Select(func(batch int) bool { return p.StageOf(batch) == n })
	return (*Plan)(part.WithWarnings(whole.Warnings()))
}

// with returns p followed by the batches of part, in a stage.
func (p ZonePlan) with(part *Plan, stage int) ZonePlan {
	stages := make([]int, p.Plan.Len())
	copy(stages, p.Stages)
	if p.Plan == nil {
		p.Plan = part
	} else {
		p.Plan = p.Plan.Then(part)
	}
	p.Stages = slices.Concat(stages, slices.Repeat([]int{stage}, p.Plan.Len()-len(stages)))
	return p
}

// StageCount returns the number of stages, which is 0 when nothing changes.
func (ps ZonePlans) StageCount() int {
	count := 0
	for _, p := range ps {
		if p.Plan.Len() > 0 {
			count = max(count, p.StageOf(p.Plan.Len()-1)+1)
		}
	}
	return count
}

// Inverse returns the plans that undo ps, by the same indexes, with the stages reversed.
// It fails if [Plan.Inverse] does for any zone. If a stage of the inverse removes a delegation,
// wait for that TTL before you send the child's later stages; package live holds them back.
func (ps ZonePlans) Inverse() (ZonePlans, error) {
	last := ps.StageCount() - 1
	inverse := make(ZonePlans, len(ps))
	for i, p := range ps {
		for stage := last; stage >= 0; stage-- {
			part := p.Stage(stage)
			if part.Len() == 0 {
				continue
			}
			undo, err := part.Inverse()
			if err != nil {
				return nil, fmt.Errorf("zone %s: %w", part.Zone().Name, err)
			}
			inverse[i] = inverse[i].with(undo, last-stage)
		}
	}
	return inverse, nil
}

// Then returns the plans that send the stages of ps and then those of next. The two plans
// of a zone that is in both are joined, as by [Plan.Then].
func (ps ZonePlans) Then(next ZonePlans) ZonePlans {
	type identity struct {
		name, id string
		private  bool
	}
	identify := func(p *Plan) identity {
		z := p.Zone()
		return identity{z.Name, z.ID, z.Private && z.ID == ""}
	}
	joined, first, stages := slices.Clone(ps), ps.StageCount(), next.StageCount()
	indexOf := make(map[identity]int, len(ps))
	for i, p := range ps {
		indexOf[identify(p.Plan)] = i
	}
	for _, p := range next {
		if p.Plan.Len() == 0 {
			continue
		}
		i, inBoth := indexOf[identify(p.Plan)]
		if !inBoth {
			i, joined = len(joined), append(joined, ZonePlan{})
		}
		for stage := range stages {
			if part := p.Stage(stage); part.Len() > 0 {
				joined[i] = joined[i].with(part, first+stage)
			}
		}
	}
	return joined
}
