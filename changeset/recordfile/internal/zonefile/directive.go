package zonefile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
)

const (
	maxIncludeDepth = 8
	maxIncludes     = 1000
)

func (z *reader) readDirective(f *fileState, e entry) error {
	directive, args := strings.ToUpper(e.fields[0]), e.fields[1:]
	switch {
	case directive == "$ORIGIN" && len(args) == 1:
		return z.setOrigin(f, e.line, args[0])
	case directive == "$TTL" && len(args) == 1:
		ttl, err := parseTTL(args[0])
		z.ttl = defaultTTL{&ttl, true}
		return err
	case directive == "$INCLUDE" && (len(args) == 1 || len(args) == 2):
		return z.include(f, args)
	case directive == "$GENERATE" && len(args) >= 4:
		return z.generate(*f, e)
	}
	return fmt.Errorf("%.80q is not one of $ORIGIN name, $TTL time, $INCLUDE file [origin] and $GENERATE range name type data",
		strings.Join(e.fields, " "))
}

func (z *reader) setOrigin(f *fileState, line int, field string) error {
	leading := !z.sawType && z.declared == names.None
	origin, err := z.parseOrigin(field, f.origin, leading)
	f.origin = origin
	if leading && origin != "" {
		z.declareZone(names.Parse(origin), diag.Position{File: f.name, Line: line})
	}
	return err
}

// parseOrigin returns the origin that field gives. An ambiguous one comes with
// an error, and an invalid one ends the reading: every name would be wrong.
func (z *reader) parseOrigin(field, current string, leading bool) (string, error) {
	written, err := octalName(field)
	if err != nil {
		return "", diag.Fatal(err)
	}
	origin, ambiguous := z.resolver.origin(written, current, leading)
	if invalid := checkName(origin); invalid != nil {
		return "", diag.Fatal(cmp.Or(ambiguous, invalid))
	}
	return origin, ambiguous
}

func (z *reader) include(from *fileState, args []string) error {
	if !z.AllowInclude {
		return diag.Fatalf("$INCLUDE is not allowed; for trusted files, use the AllowInclude option")
	}
	if len(z.sources) > maxIncludes || from.depth == maxIncludeDepth {
		return diag.Fatalf("$INCLUDE goes more than %d deep or reads more than %d files; does a file include itself?", maxIncludeDepth, maxIncludes)
	}
	path := strings.Trim(args[0], `"`)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(from.name), path)
	}
	f := &fileState{source: &source{name: path}, depth: from.depth + 1, origin: from.origin}
	if len(args) == 2 {
		origin, err := z.parseOrigin(args[1], from.origin, false)
		if err != nil {
			return err
		}
		f.origin = origin
	}
	r, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("$INCLUDE: %w", err)
	}
	defer r.Close()
	text, err := content.ReadText(r, int64(max(limit.Bytes-z.bytesRead, 0)))
	if err == nil {
		_, err = content.ReadNotes(text)
	}
	if err != nil {
		z.errs.Add(diag.InFile(path, err))
		return nil
	}
	z.readFile(f, text)
	return nil
}
