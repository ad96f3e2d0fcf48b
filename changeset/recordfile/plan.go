package recordfile

import (
	"encoding/json"
	"io"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/textfile"
)

// LoadPlan reads a saved plan, as [json.Unmarshal] does, once it is known to be within
// the limits that bound the work. The name appears in the error, which is an [*Error].
func LoadPlan(r io.Reader, name string) (*changeset.Plan, error) {
	data, err := textfile.Read(r, maxBytes, errTooLarge)
	if err != nil {
		return nil, inFile(name, err)
	}
	if !json.Valid(data) {
		return nil, inFile(name, json.Unmarshal(data, new(json.RawMessage)))
	}
	if err := checkPlanLength(data); err != nil {
		return nil, inFile(name, err)
	}
	plan := new(changeset.Plan)
	if err := plan.UnmarshalJSON(data); err != nil {
		return nil, inFile(name, err)
	}
	return plan, nil
}

// WritePlan saves a plan as indented JSON. It writes nothing if [LoadPlan] would refuse
// the file for its size.
func WritePlan(w io.Writer, plan *changeset.Plan) error {
	data, err := json.MarshalIndent(plan, "", "  ")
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
	if printedSize(data) > maxBytes {
		return errTooLarge
	}
	var count itemCount
	count.add(&jsonCursor{src: string(data)}, 0)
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

// add consumes the value at c.
func (n *itemCount) add(c *jsonCursor, depth int) {
	k := c.kind()
	if k != kindList && k != kindObject {
		c.skip()
		return
	}
	_ = c.open() // it fails only for YAML
	for c.more() {
		if k == kindList {
			n.all++
		}
		if k == kindList && depth == 1 {
			n.entries++
		}
		n.add(c, depth+1)
	}
}
