package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"sync"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/outfile"
	"github.com/r53plan/r53plan/internal/textfile"
)

// A pending file is a log in JSON Lines: a header, and then each batch, appended before it
// is sent. A last line with no newline was cut short, so its batch was never sent.
const (
	pendingFormat = 1
	pendingStart  = `{"pendingFormat":`
)

type pendingHeader struct {
	Format  int                 `json:"pendingFormat"`
	Earlier changeset.ZonePlans `json:"earlier"` // undoes the unfinished runs before this one
}

type sentBatch struct {
	Stage int             `json:"stage"`
	Plan  *changeset.Plan `json:"plan"` // has this batch alone
}

// A pendingFile is named UNDO.pendingN, where N counts the batches that it undoes.
type pendingFile struct {
	undo    string // the resolved path of the undo file
	path    string // empty while there is no pending file
	batches int

	appending sync.Mutex // Zones are sent side by side.
}

var pendingName = regexp.MustCompile(`^(.+)\.pending(\d{1,9})$`)

// findPending returns the path of an undo file's pending file, or "". It passes over one of
// format 1, which does not say what was sent.
func findPending(undo string) (string, error) {
	numbers, err := numbersAfter(undo + ".pending")
	for _, n := range numbers {
		path := undo + ".pending" + strconv.Itoa(n)
		plans, _ := loadFile(path) // Resume reports a file that cannot be read.
		if len(plans) == 0 || plans[0].Plan.Direction() != changeset.UnknownDirection {
			return path, nil
		}
	}
	return "", err
}

// reset replaces the file by one that undoes only earlier runs.
func (p *pendingFile) reset(earlier changeset.ZonePlans) error {
	line, err := json.Marshal(pendingHeader{pendingFormat, earlier})
	if err != nil {
		return err
	}
	p.batches = 0
	for _, zone := range earlier {
		p.batches += zone.Plan.Len()
	}
	path := cmp.Or(p.path, p.countedName())
	if err := outfile.Replace(path, append(line, '\n'), outfile.OwnerOnly); err != nil {
		return err
	}
	p.path = path
	return p.rename()
}

func (p *pendingFile) append(batch sentBatch) error {
	p.appending.Lock()
	defer p.appending.Unlock()
	f, err := os.OpenFile(p.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(f).Encode(batch), f.Sync(), f.Close()); err != nil {
		return err
	}
	p.batches++
	return p.rename()
}

func (p *pendingFile) countedName() string { return p.undo + ".pending" + strconv.Itoa(p.batches) }

func (p *pendingFile) rename() error {
	if err := os.Rename(p.path, p.countedName()); err != nil {
		return err
	}
	p.path = p.countedName()
	return nil
}

func (p *pendingFile) remove() error {
	if p.path == "" {
		return nil
	}
	path := p.path
	p.path = ""
	return os.Remove(path)
}

// Load reads a saved plan, an undo file or a pending file. For a pending file it returns the
// plans that undo the batches that may have been sent.
func Load(r io.Reader, name string) (changeset.ZonePlans, error) {
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(len(pendingStart)); string(start) == pendingStart {
		undo, err := loadPending(buffered)
		if err != nil {
			return nil, fmt.Errorf("%s: the pending file cannot be read: %w", name, err)
		}
		return undo, nil
	}
	plans, err := recordfile.LoadPlans(buffered, name)
	if err != nil {
		return nil, err
	}
	// Release 5b3fca3 kept the whole plan's inverse in a pending file. The number in
	// the name says how many of its last batches undo something that may have been sent.
	parts := pendingName.FindStringSubmatch(name)
	if parts != nil && len(plans) == 1 && plans[0].Plan.Direction() == changeset.Undo {
		sent, _ := strconv.Atoi(parts[2]) // It has at most nine digits.
		whole := plans[0].Plan
		plans[0].Plan = whole.Select(func(batch int) bool { return batch >= whole.Len()-sent })
	}
	return plans, nil
}

func loadFile(path string) (changeset.ZonePlans, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Load(f, path)
}

func loadPending(r io.Reader) (changeset.ZonePlans, error) {
	const limit = 128 << 20 // as for a saved plan
	data, err := textfile.Read(r, limit, errors.New("it is larger than 128 MiB"))
	if err != nil {
		return nil, err
	}
	lines := json.NewDecoder(bytes.NewReader(data[:bytes.LastIndexByte(data, '\n')+1]))
	var header pendingHeader
	if err := lines.Decode(&header); err != nil {
		return nil, err
	}
	if header.Format != pendingFormat {
		return nil, fmt.Errorf("it has format %d, and this release reads format %d", header.Format, pendingFormat)
	}

	var sent changeset.ZonePlans
	indexOf := map[string]int{}
	for lines.More() {
		var batch sentBatch
		if err := lines.Decode(&batch); err != nil {
			return nil, err
		}
		id := batch.Plan.Zone().ID
		if _, seen := indexOf[id]; !seen {
			indexOf[id], sent = len(sent), append(sent, changeset.ZonePlan{})
		}
		zone := &sent[indexOf[id]]
		zone.Plan = zone.Plan.Then(batch.Plan)
		zone.Stages = append(zone.Stages, batch.Stage)
	}
	undo, err := sent.Inverse()
	return join(undo, header.Earlier), err
}
