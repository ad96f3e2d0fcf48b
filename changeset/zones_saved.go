package changeset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/normalize"
)

// zonesFormat is the version of the saved form of ZonePlans. Each plan in it has a format
// of its own.
const zonesFormat = 1

// mostStages bounds the work that a damaged file can cause.
const mostStages = 10000

type savedZones struct {
	Format    int              `json:"zonesFormat"`
	Zones     []savedZone      `json:"zones"`
	Unchanged []plan.OtherZone `json:"unchanged,omitempty"`
}

type savedZone struct {
	Stages      []int       `json:"stages,omitempty"`
	WaitSeconds int32       `json:"waitSeconds,omitzero"`
	Moves       []savedMove `json:"moves,omitempty"`
	Plan        *Plan       `json:"plan"`
}

// A savedMove is a record set that moves to or from another zone.
type savedMove struct {
	Key       normalize.Key  `json:"key"`
	OtherZone normalize.Name `json:"otherZone"`
}

func movesOf(p *Plan) []savedMove {
	var moves []savedMove
	for key, other := range p.inner().Moves() {
		moves = append(moves, savedMove{key, other})
	}
	slices.SortFunc(moves, func(a, b savedMove) int { return a.Key.Compare(b.Key) })
	return moves
}

func (z savedZone) planAmong(unchanged []plan.OtherZone) *Plan {
	moves := make(map[normalize.Key]normalize.Name, len(z.Moves))
	for _, move := range z.Moves {
		moves[move.Key] = move.OtherZone
	}
	return (*Plan)(z.Plan.inner().AmongZones(moves, unchanged))
}

// MarshalJSON saves the plans that change or skip anything, with a format version.
func (ps ZonePlans) MarshalJSON() ([]byte, error) {
	out := savedZones{Format: zonesFormat, Zones: []savedZone{}}
	unchanged := map[plan.OtherZone]bool{}
	for _, p := range ps {
		if p.Plan.Len() == 0 && len(p.Plan.inner().Skipped()) == 0 {
			continue
		}
		out.Zones = append(out.Zones, savedZone{p.Stages, int32(p.Wait / time.Second), movesOf(p.Plan), p.Plan})
		for _, z := range p.Plan.inner().Unchanged() {
			if !unchanged[z] {
				unchanged[z] = true
				out.Unchanged = append(out.Unchanged, z)
			}
		}
	}
	return json.Marshal(out)
}

// UnmarshalJSON loads saved ZonePlans, or the saved [Plan] of one zone. It rejects a newer
// format and unknown fields.
func (ps *ZonePlans) UnmarshalJSON(data []byte) error {
	var version struct {
		Format *int `json:"zonesFormat"`
	}
	err := json.Unmarshal(data, &version)
	switch {
	case err != nil || version.Format == nil:
		return ps.unmarshalOne(data)
	case *version.Format != zonesFormat:
		return fmt.Errorf("the saved plan of several zones has format %d, and this release reads format %d", *version.Format, zonesFormat)
	}
	loaded, err := loadZones(data)
	if err != nil {
		return fmt.Errorf("the saved plan of several zones cannot be read: %w", err)
	}
	*ps = loaded
	return nil
}

func (ps *ZonePlans) unmarshalOne(data []byte) error {
	one := new(Plan)
	if err := one.UnmarshalJSON(data); err != nil {
		return err
	}
	*ps = ZonePlans{{Plan: one}}
	return nil
}

func loadZones(data []byte) (ZonePlans, error) {
	var in savedZones
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&in); err != nil {
		return nil, err
	}
	if in.Zones == nil {
		return nil, errors.New(`it has no "zones"`)
	}
	for i, z := range in.Unchanged {
		if z.ID == "" || z.Name == (normalize.Name{}) {
			return nil, fmt.Errorf(`unchanged[%d] needs a "zone" and a "zoneId"`, i)
		}
	}
	loaded := make(ZonePlans, len(in.Zones))
	for i, z := range in.Zones {
		if z.Plan == nil {
			return nil, fmt.Errorf("zones[%d] has no plan", i)
		}
		if !validStages(z.Stages, z.Plan.Len()) {
			return nil, fmt.Errorf("zones[%d] needs one stage for each of its %d batches, in rising order from 0 to at most %d", i, z.Plan.Len(), mostStages)
		}
		loaded[i] = ZonePlan{Plan: z.planAmong(in.Unchanged), Stages: z.Stages, Wait: time.Duration(z.WaitSeconds) * time.Second}
	}
	return loaded, nil
}

func validStages(stages []int, batches int) bool {
	if len(stages) == 0 {
		return true
	}
	return len(stages) == batches && slices.IsSorted(stages) && stages[0] >= 0 && stages[batches-1] <= mostStages
}
