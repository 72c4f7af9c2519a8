//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The searches take at least 32 positions: their last block overlaps the one before.

#define AHEAD 2048

// SPLAT fills y, whose lower half is x, with a 64-bit constant. It uses AX.
#define SPLAT(value, x, y) \
	MOVQ         $value, AX; \
	VMOVQ        AX, x;      \
	VPBROADCASTQ x, y

// ADVANCE goes to block for the next 32 positions from AX; CX is the start of the last.
#define ADVANCE(block) \
	ADDQ $32, AX;       \
	CMPQ AX, CX;        \
	JLE  block;         \
	SUBQ $32, AX;       \
	CMPQ AX, CX;        \
	MOVQ CX, AX;        \
	JLT  block

// func indexByteAVX2(b []byte, c byte) int
// Most searches are for the end of a short line. One that passes 128 bytes goes on by 128.
TEXT ·indexByteAVX2(SB), NOSPLIT, $0-40
	MOVQ         b_base+0(FP), SI
	MOVQ         b_len+8(FP), CX
	VPBROADCASTB c+24(FP), Y0
	XORL         AX, AX
	SUBQ         $32, CX

block:
	VPCMPEQB  (SI)(AX*1), Y0, Y1
	VPMOVMSKB Y1, DX
	TESTL     DX, DX
	JNZ       found
	CMPQ      AX, $96
	JEQ       far

next:
	ADVANCE(block)
	MOVQ $-1, ret+32(FP)
	VZEROUPPER
	RET

found:
	TZCNTL DX, DX
	ADDQ   DX, AX
	MOVQ   AX, ret+32(FP)
	VZEROUPPER
	RET

far:
	CMPQ    CX, $512
	JLT     next
	LEAQ    128(SI), BX
	ANDQ    $-32, BX
	LEAQ    -128(SI)(CX*1), DI // which leaves at least 32 bytes for the first loop
	PCALIGN $32

wide:
	VPCMPEQB  (BX), Y0, Y1
	VPCMPEQB  32(BX), Y0, Y2
	VPCMPEQB  64(BX), Y0, Y3
	VPCMPEQB  96(BX), Y0, Y4
	VPOR      Y2, Y1, Y1
	VPOR      Y4, Y3, Y3
	VPOR      Y3, Y1, Y1
	VPMOVMSKB Y1, DX
	TESTL     DX, DX
	JNZ       narrow
	SUBQ      $-128, BX
	CMPQ      BX, DI
	JLS       wide

narrow:
	MOVQ BX, AX
	SUBQ SI, AX // which is above 96
	JMP  block

// func countByteAVX2(b []byte, c byte) int
// It takes whole blocks of 128 bytes, and at most maxCounted bytes, so that no lane overflows.
TEXT ·countByteAVX2(SB), NOSPLIT, $0-40
	MOVQ         b_base+0(FP), SI
	MOVQ         b_len+8(FP), DI
	VPBROADCASTB c+24(FP), Y0
	ADDQ         SI, DI
	VPXOR        Y5, Y5, Y5       // the counts, by lane
	VPXOR        Y6, Y6, Y6
	PCALIGN      $32

block:
	VPCMPEQB     (SI), Y0, Y1
	VPCMPEQB     32(SI), Y0, Y2
	VPCMPEQB     64(SI), Y0, Y3
	VPCMPEQB     96(SI), Y0, Y4
	VPSUBB       Y1, Y5, Y5
	VPSUBB       Y2, Y6, Y6
	VPSUBB       Y3, Y5, Y5
	VPSUBB       Y4, Y6, Y6
	SUBQ         $-128, SI
	CMPQ         SI, DI
	JCS          block
	VPXOR        Y0, Y0, Y0
	VPSADBW      Y0, Y5, Y5
	VPSADBW      Y0, Y6, Y6
	VPADDQ       Y6, Y5, Y5
	VEXTRACTI128 $1, Y5, X6
	VPADDQ       X6, X5, X5
	VPSRLDQ      $8, X5, X6
	VPADDQ       X6, X5, X5
	VMOVQ        X5, ret+32(FP)
	VZEROUPPER
	RET

// func lastIndexByteAVX2(b []byte, c byte) int
TEXT ·lastIndexByteAVX2(SB), NOSPLIT, $0-40
	MOVQ         b_base+0(FP), SI
	MOVQ         b_len+8(FP), AX
	VPBROADCASTB c+24(FP), Y0
	XORL         CX, CX

block:
	SUBQ      $32, AX
	CMOVQLT   CX, AX
	VPCMPEQB  (SI)(AX*1), Y0, Y1
	VPMOVMSKB Y1, DX
	BSRL      DX, DX
	JNZ       found
	TESTQ     AX, AX
	JNZ       block
	MOVQ      $-1, DX

found:
	ADDQ DX, AX
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

// NEEDLE loads a Probe: where its bytes start, its Byte and its Ignore.
#define NEEDLE(i, base, want, ignore) \
	MOVBLZX      (i*Probe__size+Probe_Offset)(BX), base;   \
	ADDQ         SI, base;                                 \
	VPBROADCASTB (i*Probe__size+Probe_Byte)(BX), want;     \
	VPBROADCASTB (i*Probe__size+Probe_Ignore)(BX), ignore

#define EQUAL(base, want, ignore, out) \
	VPOR     (base)(AX*1), ignore, out; \
	VPCMPEQB want, out, out

#define SAME(from, want, ignore, out) VPCMPEQB from, want, out

#define LIKE(from, want, ignore, out) \
	VPOR     from, ignore, out; \
	VPCMPEQB want, out, out

// ALL sets out to the positions that pass all probes by TEST, of the 32 from at.
#define ALL(TEST, at, out) \
	TEST(at(R11), Y0, Y1, out); \
	TEST(at(R12), Y2, Y3, Y10); \
	TEST(at(R13), Y4, Y5, Y11); \
	VPAND Y10, out, out;        \
	VPAND Y11, out, out

// PASS128 moves R11 to R13 on while R11 is at most DI, or until one of 128 positions passes.
// With an index register, each comparison would take two micro-operations.
#define PASS128(loop, TEST) \
	PCALIGN $32;               \
loop:                          \
	PREFETCHT0 AHEAD(R11);     \
	PREFETCHT0 AHEAD+64(R11);  \
	ALL(TEST, 0, Y6);          \
	ALL(TEST, 32, Y7);         \
	ALL(TEST, 64, Y8);         \
	ALL(TEST, 96, Y9);         \
	VPOR       Y7, Y6, Y6;     \
	VPOR       Y9, Y8, Y8;     \
	VPOR       Y8, Y6, Y6;     \
	VPMOVMSKB  Y6, DX;         \
	TESTL      DX, DX;         \
	JNZ        passed;         \
	SUBQ       $-128, R11;     \
	SUBQ       $-128, R12;     \
	SUBQ       $-128, R13;     \
	CMPQ       R11, DI;        \
	JLS        loop

// func needleAVX2(n *Needle, text *byte, positions int) int
TEXT ·needleAVX2(SB), NOSPLIT, $0-32
	MOVQ n+0(FP), BX
	MOVQ text+8(FP), SI
	MOVQ positions+16(FP), CX
	NEEDLE(0, R8, Y0, Y1)
	NEEDLE(1, R9, Y2, Y3)
	NEEDLE(2, R10, Y4, Y5)
	XORL AX, AX
	SUBQ $32, CX

	// Most text has no hit, and passes 128 positions at a time. That leaves at least 32 for the last loop.
	CMPQ   CX, $128
	JLT    block
	LEAQ   -128(R8)(CX*1), DI
	MOVQ   R8, R11
	MOVQ   R9, R12
	MOVQ   R10, R13
	VPOR   Y1, Y3, Y6
	VPOR   Y5, Y6, Y6
	VPTEST Y6, Y6
	JNZ    loose
	PASS128(exact, SAME)
	JMP    passed
	PASS128(loose, LIKE)

passed:
	MOVQ R11, AX
	SUBQ R8, AX

block:
	EQUAL(R8, Y0, Y1, Y6)
	EQUAL(R9, Y2, Y3, Y7)
	EQUAL(R10, Y4, Y5, Y8)
	VPAND      Y7, Y6, Y6
	VPAND      Y8, Y6, Y6
	VPMOVMSKB  Y6, DX
	TESTL      DX, DX
	JNZ        found
	ADVANCE(block)
	MOVQ       $-1, ret+24(FP)
	VZEROUPPER
	RET

found:
	TZCNTL DX, DX
	ADDQ   DX, AX
	MOVQ   AX, ret+24(FP)
	VZEROUPPER
	RET

// PROBES sets out to the bits of the 32 positions from AX.
#define PROBES(out) \
	EQUAL(R8, Y0, Y1, Y6);  \
	EQUAL(R9, Y2, Y3, Y7);  \
	EQUAL(R10, Y4, Y5, Y8); \
	VPAND     Y7, Y6, Y6;   \
	VPAND     Y8, Y6, Y6;   \
	VPMOVMSKB Y6, out

// EXTRACT stores the position of the lowest bit of DX, counted from R12, and clears that bit.
#define EXTRACT(to) \
	TZCNTQ DX, R11;  \
	ADDL   R12, R11; \
	MOVL   R11, to;  \
	BLSRQ  DX, DX

// func listAVX2(n *Needle, text *byte, positions int, out *[ListSize]int32) (count, next int)
// It takes whole blocks of 64 positions. Two entries are stored for each whether they
// count or not, so that no branch depends on the text unless a block has more.
TEXT ·listAVX2(SB), NOSPLIT, $0-48
	MOVQ n+0(FP), BX
	MOVQ text+8(FP), SI
	MOVQ positions+16(FP), CX
	MOVQ out+24(FP), DI
	NEEDLE(0, R8, Y0, Y1)
	NEEDLE(1, R9, Y2, Y3)
	NEEDLE(2, R10, Y4, Y5)
	XORL AX, AX
	XORL BX, BX               // the count
	SUBQ $64, CX

block:
	PREFETCHT0 AHEAD(R8)(AX*1)
	MOVQ       AX, R12
	PROBES(DX)
	ADDQ       $32, AX
	PROBES(R11)
	ADDQ       $32, AX
	SHLQ       $32, R11
	ORQ        R11, DX
	LEAQ       (DI)(BX*4), SI
	POPCNTQ    DX, R11
	ADDQ       R11, BX

pair:
	EXTRACT((SI))
	EXTRACT(4(SI))
	LEAQ 8(SI), SI
	JNZ  pair
	CMPQ BX, $(const_ListSize-64)
	JGT  done
	CMPQ AX, CX
	JLE  block

done:
	MOVQ BX, count+32(FP)
	MOVQ AX, next+40(FP)
	VZEROUPPER
	RET

// TEDDY loads a probe: where its bytes start, and its two tables.
#define TEDDY(i, base, low, high) \
	MOVQ           (Teddy_offsets+8*i)(BX), base;     \
	ADDQ           SI, base;                          \
	VBROADCASTI128 (Teddy_nibbles+32*i)(BX), low;     \
	VBROADCASTI128 (Teddy_nibbles+32*i+16)(BX), high

// LOOKUP sets out to the buckets that pass one probe. Y15 masks a nibble.
#define LOOKUP(base, low, high, out) \
	VMOVDQU (base)(AX*1), out; \
	VPSRLW  $4, out, Y14;      \
	VPAND   Y15, out, out;     \
	VPAND   Y15, Y14, Y14;     \
	VPSHUFB out, low, out;     \
	VPSHUFB Y14, high, Y14;    \
	VPAND   Y14, out, out

#define NARROW(base, low, high) \
	LOOKUP(base, low, high, Y13); \
	VPAND Y13, Y12, Y12

#define PROBES1 LOOKUP(R8, Y0, Y1, Y12)
#define PROBES2 PROBES1; NARROW(R9, Y2, Y3)
#define PROBES3 PROBES2; NARROW(R10, Y4, Y5)
#define PROBES4 PROBES3; NARROW(R11, Y6, Y7)
#define PROBES5 PROBES4; NARROW(R12, Y8, Y9)
#define PROBES6 PROBES5; NARROW(R13, Y10, Y11)

// SCAN is the search for one number of probes, so that its loop has no branch on that.
#define SCAN(block, PROBE) \
	PCALIGN $32;                \
block:                          \
	PREFETCHT0 AHEAD(R8)(AX*1); \
	PROBE;                      \
	VPTEST     Y12, Y12;        \
	JNZ        found;           \
	ADVANCE(block);             \
	JMP        none

// func teddyAVX2(s *Teddy, text *byte, positions int) int
TEXT ·teddyAVX2(SB), NOSPLIT, $0-32
	MOVQ s+0(FP), BX
	MOVQ text+8(FP), SI
	MOVQ positions+16(FP), CX
	MOVQ Teddy_probes(BX), DI
	TEDDY(0, R8, Y0, Y1)
	TEDDY(1, R9, Y2, Y3)
	TEDDY(2, R10, Y4, Y5)
	TEDDY(3, R11, Y6, Y7)
	TEDDY(4, R12, Y8, Y9)
	TEDDY(5, R13, Y10, Y11)
	SPLAT(0x0F0F0F0F0F0F0F0F, X15, Y15)
	XORL AX, AX
	SUBQ $32, CX
	CMPL DI, $2
	JB   one
	JEQ  two
	CMPL DI, $4
	JB   three
	JEQ  four
	CMPL DI, $6
	JB   five
	SCAN(six, PROBES6)
	SCAN(five, PROBES5)
	SCAN(four, PROBES4)
	SCAN(three, PROBES3)
	SCAN(two, PROBES2)
	SCAN(one, PROBES1)

none:
	MOVQ $-1, ret+24(FP)
	VZEROUPPER
	RET

found:
	VPXOR     Y13, Y13, Y13
	VPCMPEQB  Y13, Y12, Y12
	VPMOVMSKB Y12, DX
	NOTL      DX
	TZCNTL    DX, DX
	ADDQ      DX, AX
	MOVQ      AX, ret+24(FP)
	VZEROUPPER
	RET

// LOADSET loads the set at BX for MEMBERS: its half within ASCII, the other half, and two constants.
#define LOADSET \
	VBROADCASTI128 (BX), Y0;           \
	VBROADCASTI128 16(BX), Y1;         \
	SPLAT(0x8040201008040201, X2, Y2); \
	SPLAT(0x0F0F0F0F0F0F0F0F, X3, Y3)

// MEMBERS sets out to the bits of the 32 bytes of text in Y5.
#define MEMBERS(out) \
	VPSRLW    $3, Y5, Y6;     \
	VPAND     Y3, Y6, Y6;     \
	VPSHUFB   Y6, Y0, Y7;     \
	VPSHUFB   Y6, Y1, Y6;     \
	VPBLENDVB Y5, Y6, Y7, Y6; \ // the set's byte that holds each bit
	VPAND     Y3, Y5, Y5;     \
	VPSHUFB   Y5, Y2, Y5;     \
	VPAND     Y5, Y6, Y6;     \
	VPCMPEQB  Y5, Y6, Y6;     \
	VPMOVMSKB Y6, out

// CLASSIFY stores the bits of 32 bytes of text.
#define CLASSIFY(from, to) \
	VMOVDQU from, Y5;   \
	VPOR    Y5, Y4, Y4; \
	MEMBERS(AX);        \
	MOVL    AX, to

// func classifyAVX2(dst []uint64, text *byte, set *[4]uint64) bool
TEXT ·classifyAVX2(SB), NOSPLIT, $0-41
	MOVQ           dst_base+0(FP), DI
	MOVQ           dst_len+8(FP), CX
	MOVQ           text+24(FP), SI
	MOVQ           set+32(FP), BX
	LOADSET
	VPXOR          Y4, Y4, Y4         // OR of the text

block:
	PREFETCHT0 AHEAD(SI)
	CLASSIFY((SI), (DI))
	CLASSIFY(32(SI), 4(DI))
	ADDQ       $64, SI
	ADDQ       $8, DI
	DECQ       CX
	JNZ        block
	VPMOVMSKB  Y4, AX
	TESTL      AX, AX
	SETNE      ret+40(FP)
	VZEROUPPER
	RET

// INRANGE stores the bits of 32 bytes of text: those at most Y1 above Y0.
#define INRANGE(from, to) \
	VMOVDQU   from, Y5;   \
	VPOR      Y5, Y4, Y4; \
	VPSUBB    Y0, Y5, Y5; \
	VPMINUB   Y1, Y5, Y6; \
	VPCMPEQB  Y5, Y6, Y6; \
	VPMOVMSKB Y6, AX;     \
	MOVL      AX, to

// func classifyRangeAVX2(dst []uint64, text *byte, first, extent byte) bool
TEXT ·classifyRangeAVX2(SB), NOSPLIT, $0-41
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         text+24(FP), SI
	VPBROADCASTB first+32(FP), Y0
	VPBROADCASTB extent+33(FP), Y1
	VPXOR        Y4, Y4, Y4         // OR of the text

block:
	PREFETCHT0 AHEAD(SI)
	INRANGE((SI), (DI))
	INRANGE(32(SI), 4(DI))
	ADDQ       $64, SI
	ADDQ       $8, DI
	DECQ       CX
	JNZ        block
	VPMOVMSKB  Y4, AX
	TESTL      AX, AX
	SETNE      ret+40(FP)
	VZEROUPPER
	RET

// COUNTS sets left to a shift in each lane, and right to 64, which Y8 holds, less that.
#define COUNTS(shift, left, right) \
	VPBROADCASTQ shift, left; \
	VPSUBQ       left, Y8, right

#define SHIFTED(base, left, right, out) \
	VMOVDQU (base)(AX*8), out;  \
	VMOVDQU -8(base)(AX*8), Y7; \
	VPSLLVQ left, out, out;     \
	VPSRLVQ right, Y7, Y7;      \
	VPOR    Y7, out, out

#define COMBINE(loop, OP) \
loop:                         \
	SHIFTED(R8, Y0, Y1, Y5);  \
	SHIFTED(R9, Y2, Y3, Y6);  \
	OP      Y5, Y6, Y5;       \
	VMOVDQU Y5, (DI)(AX*8);   \
	VPOR    Y5, Y4, Y4;       \
	ADDQ    $4, AX;           \
	CMPQ    AX, CX;           \
	JLT     loop;             \
	JMP     done

// func combineAVX2(dst []uint64, logic Logic, a *uint64, aShift uint, b *uint64, bShift uint) bool
TEXT ·combineAVX2(SB), NOSPLIT, $0-65
	MOVQ  dst_base+0(FP), DI
	MOVQ  dst_len+8(FP), CX
	MOVQ  logic+24(FP), DX
	MOVQ  a+32(FP), R8
	MOVQ  b+48(FP), R9
	SPLAT(64, X8, Y8)
	COUNTS(aShift+40(FP), Y0, Y1)
	COUNTS(bShift+56(FP), Y2, Y3)
	VPXOR Y4, Y4, Y4 // OR of the result
	MOVL  $1, AX
	CMPL  DX, $const_Or
	JEQ   or
	CMPL  DX, $const_Xor
	JEQ   xor
	JHI   andNot
	COMBINE(and, VPAND)
	COMBINE(or, VPOR)
	COMBINE(xor, VPXOR)
	COMBINE(andNot, VPANDN)

done:
	VPTEST Y4, Y4
	SETNE  ret+64(FP)
	VZEROUPPER
	RET

// func rankAVX2(dst, keys []int64)
// A key's place in dst is the number of smaller keys. It takes at least 4 keys, 8 at a time; the last blocks overlap.
TEXT ·rankAVX2(SB), NOSPLIT, $64-48
	MOVQ dst_base+0(FP), DI
	MOVQ keys_base+24(FP), SI
	MOVQ keys_len+32(FP), CX
	LEAQ -4(CX), R10
	XORL AX, AX

block:
	LEAQ    4(AX), BX
	CMPQ    AX, R10
	CMOVQGT R10, AX
	CMPQ    BX, R10
	CMOVQGT R10, BX
	VMOVDQU (SI)(AX*8), Y0
	VMOVDQU (SI)(BX*8), Y1
	VPXOR   Y2, Y2, Y2
	VPXOR   Y3, Y3, Y3
	MOVQ    CX, DX

other:
	VPBROADCASTQ -8(SI)(DX*8), Y4
	VPCMPGTQ     Y4, Y0, Y5
	VPCMPGTQ     Y4, Y1, Y6
	VPSUBQ       Y5, Y2, Y2
	VPSUBQ       Y6, Y3, Y3
	DECQ         DX
	JNZ          other

#define PLACE(rank, key) \
	MOVQ rank, R8; \
	MOVQ key, R9;  \
	MOVQ R9, (DI)(R8*8)

	VMOVDQU Y2, (SP)
	VMOVDQU Y3, 32(SP)
	PLACE(0(SP), 0(SI)(AX*8))
	PLACE(8(SP), 8(SI)(AX*8))
	PLACE(16(SP), 16(SI)(AX*8))
	PLACE(24(SP), 24(SI)(AX*8))
	PLACE(32(SP), 0(SI)(BX*8))
	PLACE(40(SP), 8(SI)(BX*8))
	PLACE(48(SP), 16(SI)(BX*8))
	PLACE(56(SP), 24(SI)(BX*8))
	LEAQ    4(BX), AX
	CMPQ    AX, CX
	JLT     block
	VZEROUPPER
	RET

// func prefixAVX2(text []byte, set *[4]uint64) int
TEXT ·prefixAVX2(SB), NOSPLIT, $0-40
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), CX
	MOVQ set+24(FP), BX
	LOADSET
	XORL AX, AX
	SUBQ $32, CX

block:
	PREFETCHT0 AHEAD(SI)(AX*1)
	VMOVDQU    (SI)(AX*1), Y5
	MEMBERS(DX)
	XORL       $-1, DX
	JNZ        found
	ADVANCE(block)

found:
	TZCNTL DX, DX         // 32 if the last block held only members
	ADDQ   DX, AX
	MOVQ   AX, ret+32(FP)
	VZEROUPPER
	RET

// func suffixAVX2(text []byte, set *[4]uint64) int
TEXT ·suffixAVX2(SB), NOSPLIT, $0-40
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), DI
	MOVQ set+24(FP), BX
	LOADSET
	MOVQ DI, AX
	XORL CX, CX

block:
	SUBQ    $32, AX
	CMOVQLT CX, AX
	VMOVDQU (SI)(AX*1), Y5
	MEMBERS(DX)
	XORL    $-1, DX
	JNZ     found
	TESTQ   AX, AX
	JNZ     block
	JMP     done

found:
	BSRL DX, DX
	LEAQ 1(AX)(DX*1), AX
	SUBQ AX, DI

done:
	MOVQ DI, ret+32(FP)
	VZEROUPPER
	RET

// func indexEitherAVX2(b []byte, c, d byte) int
TEXT ·indexEitherAVX2(SB), NOSPLIT, $0-40
	MOVQ         b_base+0(FP), SI
	MOVQ         b_len+8(FP), CX
	VPBROADCASTB c+24(FP), Y0
	VPBROADCASTB d+25(FP), Y1
	XORL         AX, AX
	SUBQ         $32, CX

block:
	PREFETCHT0 AHEAD(SI)(AX*1)
	VMOVDQU    (SI)(AX*1), Y2
	VPCMPEQB   Y2, Y0, Y3
	VPCMPEQB   Y2, Y1, Y2
	VPOR       Y3, Y2, Y2
	VPMOVMSKB  Y2, DX
	TESTL      DX, DX
	JNZ        found
	ADVANCE(block)
	MOVQ       $-1, ret+32(FP)
	VZEROUPPER
	RET

found:
	TZCNTL DX, DX
	ADDQ   DX, AX
	MOVQ   AX, ret+32(FP)
	VZEROUPPER
	RET

// func copyASCIIAVX2(dst []byte, src *byte) int
TEXT ·copyASCIIAVX2(SB), NOSPLIT, $0-40
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src+24(FP), SI
	XORL AX, AX
	SUBQ $32, CX

block:
	VMOVDQU   (SI)(AX*1), Y0
	VMOVDQU   Y0, (DI)(AX*1)
	VPMOVMSKB Y0, DX
	TESTL     DX, DX
	JNZ       found
	ADVANCE(block)

found:
	TZCNTL DX, DX         // 32 if the last block held only ASCII
	ADDQ   DX, AX
	MOVQ   AX, ret+32(FP)
	VZEROUPPER
	RET

// NARROW16 loads 16 code units in the order of bytes that Y3 gives, and caps them at 255.
#define NARROW16(offset, out) \
	VMOVDQU offset(SI)(AX*2), out; \
	VPSHUFB Y3, out, out;          \
	VPMINUW Y4, out, out

// func narrowASCIIAVX2(dst []byte, src *byte, shift int) int
TEXT ·narrowASCIIAVX2(SB), NOSPLIT, $0-48
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         src+24(FP), SI
	MOVQ         shift+32(FP), DX
	SPLAT(0x0706050403020100, X3, Y3)
	SPLAT(0x0F0E0D0C0B0A0908, X4, Y4)
	VPUNPCKLQDQ  Y4, Y3, Y3
	SHRL         $3, DX
	VMOVQ        DX, X4
	VPBROADCASTB X4, Y4
	VPXOR        Y4, Y3, Y3           // swaps neighbours for big-endian text
	SPLAT(0x00FF00FF00FF00FF, X4, Y4)
	XORL         AX, AX
	SUBQ         $32, CX

block:
	NARROW16(0, Y0)
	NARROW16(32, Y1)
	VPACKUSWB Y1, Y0, Y0
	VPERMQ    $0xD8, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*1)
	VPMOVMSKB Y0, DX
	TESTL     DX, DX
	JNZ       found
	ADVANCE(block)

found:
	TZCNTL DX, DX
	ADDQ   DX, AX
	MOVQ   AX, ret+40(FP)
	VZEROUPPER
	RET
