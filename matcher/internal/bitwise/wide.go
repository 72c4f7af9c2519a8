package bitwise

// This file matches characters beyond ASCII, as Parabix does. The stream of a class marks the last
// byte of each member, and a mark gets there by running through the bytes before it. A class such
// as \w has too many ranges to spell out, so a program knows only the blocks that the text uses.

import (
	"math/bits"
	"slices"
	"unicode/utf8"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// maxSingly bounds the characters of a count that are taken one by one.
const maxSingly = 24

// blocks is a set of blocks of 64 code points in the Basic Multilingual Plane. The characters of
// one share all but their last byte. For those of three bytes, the first is the word and the second the bit.
type blocks [16]uint64

func (b *blocks) add(block int)      { b[block/64] |= 1 << (block % 64) }
func (b *blocks) has(block int) bool { return b[block/64]>>(block%64)&1 != 0 }

// learn returns b with the blocks that are common in text.
func (b blocks) learn(text []byte) blocks {
	const rare = 2000 // bytes for each character
	var counts [64 * len(b)]int32
	for at := 0; at < len(text); {
		c, size := utf8.DecodeRune(text[at:])
		if size == 2 || size == 3 {
			counts[c/64]++
		}
		at += size
	}
	// The blocks of Han, and those of Hangul, are many and alike, so they come together.
	for _, script := range []charset.Range{{Lo: 0x4E00, Hi: 0x9FFF}, {Lo: 0xAC00, Hi: 0xD7FF}} {
		all := counts[script.Lo/64 : script.Hi/64+1]
		most := slices.Max(all)
		for i := range all {
			all[i] = most * rare
		}
	}
	for block, count := range counts {
		if int(count) > len(text)/rare {
			b.add(block)
		}
	}
	return b
}

func trails(mask uint64) charset.Bytes { return charset.Bytes{2: mask} }

// or joins streams, of which nothing stands for none.
func (c *compiler) or(a, b ref) ref {
	switch {
	case a == nothing:
		return b
	case b == nothing:
		return a
	}
	return c.logic(simd.Or, a, b)
}

// nothing is no stream.
var nothing = ref{step: -1}

// penultimates marks the last byte but one of the characters in some blocks.
func (c *compiler) penultimates(b blocks) ref {
	const twoBytes = 1<<32 - 1
	marks := nothing
	if b[0]&twoBytes != 0 {
		marks = c.class(charset.Bytes{3: b[0] & twoBytes})
		b[0] &^= twoBytes
	}
	for i, seconds := range b {
		if seconds == 0 || slices.Index(b[:], seconds) < i {
			continue
		}
		var leads charset.Bytes
		for j := range b {
			if b[j] == seconds {
				leads.Add(0xE0 + byte(j))
			}
		}
		marks = c.or(marks, c.logic(simd.And, c.shift(c.class(leads), 1), c.class(trails(seconds))))
	}
	return marks
}

// lasts marks the last byte of the known characters beyond ASCII that members gives for each block.
func (c *compiler) lasts(members func(block int) uint64) ref {
	var masks []uint64
	byMask := map[uint64]*blocks{}
	for block := range 64 * len(c.blocks) {
		if !c.blocks.has(block) || members(block) == 0 {
			continue
		}
		mask := members(block)
		if byMask[mask] == nil {
			masks, byMask[mask] = append(masks, mask), new(blocks)
		}
		byMask[mask].add(block)
	}
	marks := nothing
	for i := 0; i < len(masks) && !c.spent(); i++ {
		before := c.shift(c.penultimates(*byMask[masks[i]]), 1)
		marks = c.or(marks, c.logic(simd.And, before, c.class(trails(masks[i]))))
	}
	return marks
}

// unfinished marks the bytes of known characters that are not their last.
func (c *compiler) unfinished() ref {
	marks := c.class(charset.ByteRange(0xC0, 0xFF))
	if *c.blocks != (blocks{c.blocks[0] & (1<<32 - 1)}) {
		marks = c.logic(simd.Or, marks, c.shift(c.class(charset.ByteRange(0xE0, 0xFF)), 1))
	}
	return marks
}

// outside keeps the marks that are not inside a character.
func (c *compiler) outside(marks ref) ref {
	return c.logic(simd.AndNot, marks, c.shift(c.unfinished(), 1))
}

// unknown marks a byte of each character that is invalid, or in no known block.
func (c *compiler) unknown() ref {
	unfinished := c.unfinished()
	expected := c.shift(unfinished, 1)
	invalid := c.logic(simd.Xor, expected, c.class(trails(^uint64(0))))
	known := c.logic(simd.Or, unfinished, c.shift(c.penultimates(*c.blocks), 1))
	return c.logic(simd.Or, invalid, c.logic(simd.AndNot, expected, known))
}

// wideChars is chars in a program that knows some blocks.
func (c *compiler) wideChars(marks ref, set charset.Set, least, most int) ref {
	ascii, members := set.Below(utf8.RuneSelf), c.lasts(set.Table().Block)
	if members == nothing {
		return c.bytes(marks, ascii, least, most)
	}
	if ascii.Len() > 0 {
		members = c.or(members, c.class(ascii))
	}
	one := func(marks ref) ref {
		return c.shift(c.logic(simd.And, c.spread(marks, c.unfinished()), members), 1)
	}
	for range min(least, maxSingly) {
		marks = one(marks)
	}
	if most > maxSingly {
		c.loose = c.loose || least > maxSingly || most != syntax.Unbounded
		return c.outside(c.spread(marks, c.logic(simd.Or, members, c.unfinished())))
	}
	for range most - least {
		marks = c.logic(simd.Or, marks, one(marks))
	}
	return marks
}

// wideWords marks all bytes of word characters. A look must know that at the first byte,
// so it goes by what most characters with that byte are, and the others become suspects.
func (c *compiler) wideWords() ref {
	lead := func(block int) byte {
		if block < 32 {
			return 0xC0 + byte(block)
		}
		return 0xE0 + byte(block/64)
	}
	// Perl and ripgrep differ on some characters, which are suspects either way.
	plain, perl := charset.Word.Table(), charset.PerlWord.Table()
	var votes [256]int
	for block := range 64 * len(c.blocks) {
		if c.blocks.has(block) {
			votes[lead(block)] += bits.OnesCount64(plain.Block(block)) - 32
		}
	}
	var leads charset.Bytes
	for b, vote := range votes {
		if vote > 0 {
			leads.Add(byte(b))
		}
	}
	c.exceptions = c.lasts(func(block int) uint64 {
		if leads.Has(lead(block)) {
			return ^(plain.Block(block) & perl.Block(block))
		}
		return plain.Block(block) | perl.Block(block)
	})
	wide := c.class(leads)
	inside := c.logic(simd.And, c.spread(wide, c.unfinished()), c.class(charset.ByteRange(0x80, 0xFF)))
	return c.logic(simd.Or, inside, c.class(charset.WordBytes()))
}
