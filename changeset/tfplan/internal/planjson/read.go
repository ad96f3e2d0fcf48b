// Package planjson decodes the output of "terraform show -json". It keeps the values of
// records, the names of hosted zones and certificates, and of other resources only their
// addresses, IDs and references. No error quotes the input, which holds secrets.
package planjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/r53plan/r53plan/internal/textfile"
)

// MaxBytes leaves room for 100,000 ordinary records.
const MaxBytes = 512 << 20

const howToExport = `run "terraform plan -out=plan.bin" and then "terraform show -json plan.bin > plan.json"`

var (
	errTooLarge = fmt.Errorf("the plan is over the limit of %d MiB", MaxBytes>>20)
	errEmpty    = errors.New("the file is empty; " + howToExport)
	errBinary   = errors.New(`this is a binary plan; run "terraform show -json" on it, and pass the output`)
	errNotText  = errors.New("the file is not UTF-8, nor UTF-16 with a byte-order mark; " + howToExport)
	errLog      = errors.New(`this is the log of "terraform plan -json", which has no values; ` + howToExport)
	errState    = errors.New("this is a state, not a plan; " + howToExport)
	errNoPlan   = errors.New("this JSON is not a Terraform plan; " + howToExport)
	errErrored  = errors.New("this plan ended in an error, so it lacks changes and cannot be applied; fix that and plan again")
)

// A Plan is what is kept of a plan.
type Plan struct {
	// Version is that of Terraform or OpenTofu, such as "1.9.8".
	Version string
	// Timestamp tells the plan from another with the same changes.
	Timestamp string
	// Changes has the managed resources of every type, and the data sources that are read
	// late. An object that is in the state but not in the plan has the action Keep.
	Changes []*Change
	// Zones has the hosted zones in the state, from resources and from data sources.
	Zones  []*HostedZone
	Config Module
	// Referenced has the addresses of the resources whose values go into some change.
	Referenced map[string]bool
	// Incomplete says that Terraform has left resources out, as it does for -target.
	Incomplete bool
}

type document struct {
	FormatVersion    string           `json:"format_version"`
	TerraformVersion string           `json:"terraform_version"`
	Timestamp        string           `json:"timestamp"`
	ResourceChanges  []resourceChange `json:"resource_changes"`
	Configuration    *struct {
		RootModule Module `json:"root_module"`
	} `json:"configuration"`
	PriorState struct {
		Values struct {
			RootModule stateModule `json:"root_module"`
		} `json:"values"`
	} `json:"prior_state"`
	RelevantAttributes []struct {
		Resource string `json:"resource"`
	} `json:"relevant_attributes"`
	Errored  bool  `json:"errored"`
	Complete *bool `json:"complete"`

	// Only the presence of these matters.
	PlannedValues *struct{} `json:"planned_values"`
	Lineage       *string   `json:"lineage"`
}

// Read decodes a plan.
func Read(r io.Reader) (*Plan, error) {
	data, err := readText(r)
	if err != nil {
		return nil, err
	}
	var doc document
	err = json.Unmarshal(data, &doc)
	if err != nil {
		return nil, explain(err, data)
	}
	err = doc.check()
	if err != nil {
		return nil, err
	}
	return doc.plan()
}

func readText(r io.Reader) ([]byte, error) {
	data, err := textfile.Read(r, MaxBytes, errTooLarge)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return nil, errBinary
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return nil, errNotText
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errEmpty
	}
	return data, nil
}

// explain rewords an error of the decoder, whose own text quotes the input.
func explain(err error, data []byte) error {
	firstLine, _, _ := bytes.Cut(data, []byte("\n"))
	if bytes.HasPrefix(firstLine, []byte(`{"@level":`)) {
		return errLog
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return fmt.Errorf("this JSON is not a Terraform plan: %s; %s", describeTypeError(err), howToExport)
	}
	line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
	return fmt.Errorf("the file is not one whole JSON document: see line %d, byte %d of the file; %s", line, syntax.Offset, howToExport)
}

// describeTypeError says where valid JSON has a value of the wrong type.
func describeTypeError(err error) string {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok || wrong.Field == "" {
		return "a value has the wrong type"
	}
	return fmt.Sprintf("%q has the wrong type, or is out of range", wrong.Field)
}

var versionPattern = regexp.MustCompile(`^\d{1,4}\.\d{1,4}$`)

func (d *document) check() error {
	major, _, _ := strings.Cut(d.FormatVersion, ".")
	switch {
	case d.Lineage != nil:
		return errState
	case !versionPattern.MatchString(d.FormatVersion):
		return errNoPlan
	case major != "0" && major != "1":
		return fmt.Errorf("the plan has format_version %s, and only 0.x and 1.x are supported", d.FormatVersion)
	case d.Errored:
		return errErrored
	case d.ResourceChanges == nil && d.PlannedValues == nil && d.Configuration == nil:
		return errState
	}
	return nil
}

func (d *document) plan() (*Plan, error) {
	p := &Plan{Version: d.TerraformVersion, Timestamp: d.Timestamp, Referenced: map[string]bool{}}
	if d.Configuration != nil {
		p.Config = d.Configuration.RootModule
	}
	for _, relevant := range d.RelevantAttributes {
		p.Referenced[relevant.Resource] = true
	}

	state := d.PriorState.Values.RootModule.objects()
	outside := unplanned(state, d.ResourceChanges)
	dependencies := map[objectID][]string{}
	for _, o := range state {
		dependencies[o.id()] = slices.Sorted(slices.Values(o.DependsOn))
		if z := o.zone(); z != nil {
			p.Zones = append(p.Zones, z)
		}
	}
	for _, raw := range append(d.ResourceChanges, outside...) {
		c, err := raw.decode()
		if err != nil {
			return nil, err
		}
		if c.DestroysZone() {
			p.Zones = append(p.Zones, c.ZoneBefore)
		}
		c.DependsOn = dependencies[objectID{raw.Address, raw.Deposed}]
		p.Changes = append(p.Changes, c)
	}
	// OpenTofu does not say whether a plan is complete.
	p.Incomplete = d.Complete != nil && !*d.Complete || len(outside) > 0 || omitsNewResource(p)
	return p, nil
}
