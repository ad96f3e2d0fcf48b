package recordfile

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/cursor"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/internal/textfile"
)

// An entry of a saved plan is a step, a warning or a skipped name. Its items are those of all
// its lists.
const (
	maxPlanEntries = 500_000
	maxPlanItems   = 2_000_000
)

var errPlanTooLong = fmt.Errorf("the plan is over the limit of %d steps and problems, or of %d list items in all", maxPlanEntries, maxPlanItems)

// LoadPlan reads a saved plan, as [json.Unmarshal] does, once it is known to be within
// the limits that bound the work. The name appears in the error, which is an [*Error].
func LoadPlan(r io.Reader, name string) (*changeset.Plan, error) {
	p := new(changeset.Plan)
	if err := loadSaved(r, p); err != nil {
		return nil, inFile(name, err)
	}
	return p, nil
}

// LoadPlans is [LoadPlan] for the saved plans of several zones. It reads one zone's too.
func LoadPlans(r io.Reader, name string) (changeset.ZonePlans, error) {
	var plans changeset.ZonePlans
	if err := loadSaved(r, &plans); err != nil {
		return nil, inFile(name, err)
	}
	return plans, nil
}

func loadSaved(r io.Reader, into json.Unmarshaler) error {
	data, err := textfile.Read(r, limit.Bytes, limit.ErrBytes)
	if err != nil {
		return err
	}
	if !json.Valid(data) {
		return json.Unmarshal(data, new(json.RawMessage))
	}
	if err := checkPlanLength(data); err != nil {
		return err
	}
	return into.UnmarshalJSON(data)
}

// WritePlan saves a plan as indented JSON. It writes nothing if [LoadPlan] would reject
// the file for its size.
func WritePlan(w io.Writer, p *changeset.Plan) error { return writeSaved(w, p) }

// WritePlans is [WritePlan] for the plans of several zones. A single plan that needs
// no stages, no wait and no other zone is saved as by WritePlan.
func WritePlans(w io.Writer, plans changeset.ZonePlans) error {
	if len(plans) == 1 && plans[0].Plan != nil && plans.StageCount() <= 1 && plans[0].Wait == 0 && !needsOtherZones(plans[0].Plan) {
		return WritePlan(w, plans[0].Plan)
	}
	return writeSaved(w, plans)
}

func needsOtherZones(p *changeset.Plan) bool { return len((*plan.Plan)(p).Unchanged()) > 0 }

func writeSaved(w io.Writer, saved json.Marshaler) error {
	data, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	data = append(data, '\n')
	if err := checkPlanLength(data); err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

// checkPlanLength takes valid JSON. An entry of three bytes costs hundreds once it is
// decoded, so the size of the file does not bound that.
func checkPlanLength(data []byte) error {
	if printedSize(data) > limit.Bytes {
		return limit.ErrBytes
	}
	var count itemCount
	count.add(cursor.ValidJSON(string(data)), 0)
	if count.entries > maxPlanEntries || count.all > maxPlanItems {
		return errPlanTooLong
	}
	return nil
}

// printedSize counts four for each byte that may have to be shown as an escape.
func printedSize(data []byte) int {
	size := len(data)
	for _, b := range data {
		if b > '~' {
			size += 3
		}
	}
	return size
}

// An itemCount counts the items of a plan's lists. Those of its own fields are entries.
type itemCount struct{ entries, all int }

// add consumes the value at c, whose depth is counted from the plan that holds it.
func (n *itemCount) add(c cursor.Cursor, depth int) {
	switch c.Kind() {
	case cursor.List:
		_ = c.Open() // it fails only for YAML
		for c.More() {
			n.all++
			if depth == 1 {
				n.entries++
			}
			n.add(c, depth+1)
		}
	case cursor.Object:
		_ = c.Open()
		for c.More() {
			if key, _ := c.Text(); strings.EqualFold(key, "plan") { // one of several zones'
				n.add(c, 0)
			} else {
				n.add(c, depth+1)
			}
		}
	default:
		c.Skip()
	}
}
