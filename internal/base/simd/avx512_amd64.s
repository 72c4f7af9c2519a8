//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// These kernels take inputs of any length: a masked load reads the last bytes.
// They keep to Z16 and up, which need no VZEROUPPER.

// AHEAD is how far loops prefetch: the hardware stops at each page of a mapping.
#define AHEAD 2048

// FIRST sets K1 to the first n lanes, for n up to 64. It uses DX.
#define FIRST(n) \
	MOVQ  $-1, DX;   \
	BZHIQ n, DX, DX; \
	KMOVQ DX, K1

// func indexByteAVX512(b []byte, c byte) int
TEXT ·indexByteAVX512(SB), NOSPLIT, $0-40
	MOVQ         b_base+0(FP), SI
	MOVQ         b_len+8(FP), CX  // bytes left
	VPBROADCASTB c+24(FP), Z16
	XORL         AX, AX           // offset
	CMPQ         CX, $64
	JBE          last

one:
	VPCMPEQB (SI)(AX*1), Z16, K2
	KORTESTQ K2, K2
	JNZ      found
	LEAQ     (SI)(AX*1), DX // go on from the next aligned block
	ORQ      $-64, DX
	SUBQ     DX, AX
	ADDQ     DX, CX

four:
	CMPQ       CX, $256
	JB         few
	PREFETCHT0 AHEAD(SI)(AX*1)
	PREFETCHT0 (AHEAD+128)(SI)(AX*1)
	VPXORQ     (SI)(AX*1), Z16, Z17
	VPXORQ     64(SI)(AX*1), Z16, Z18
	VPXORQ     128(SI)(AX*1), Z16, Z19
	VPXORQ     192(SI)(AX*1), Z16, Z20
	VPMINUB    Z17, Z18, Z18
	VPMINUB    Z19, Z20, Z20
	VPMINUB    Z18, Z20, Z20
	VPTESTNMB  Z20, Z20, K2
	KORTESTQ   K2, K2
	JNZ        few
	ADDQ       $256, AX
	SUBQ       $256, CX
	JMP        four

few:
	CMPQ     CX, $64
	JBE      last
	VPCMPEQB (SI)(AX*1), Z16, K2
	KORTESTQ K2, K2
	JNZ      found
	ADDQ     $64, AX
	SUBQ     $64, CX
	JMP      few

last:
	FIRST(CX)
	VMOVDQU8.Z (SI)(AX*1), K1, Z17
	VPCMPEQB   Z17, Z16, K1, K2
	KORTESTQ   K2, K2
	JNZ        found
	MOVQ       $-1, ret+32(FP)
	RET

found:
	KMOVQ  K2, DX
	TZCNTQ DX, DX
	ADDQ   DX, AX
	MOVQ   AX, ret+32(FP)
	RET

// func lastIndexByteAVX512(b []byte, c byte) int
TEXT ·lastIndexByteAVX512(SB), NOSPLIT, $0-40
	MOVQ         b_base+0(FP), SI
	MOVQ         b_len+8(FP), AX  // bytes left
	VPBROADCASTB c+24(FP), Z16

block:
	CMPQ     AX, $64
	JB       first
	SUBQ     $64, AX
	VPCMPEQB (SI)(AX*1), Z16, K2
	KMOVQ    K2, DX
	TESTQ    DX, DX
	JZ       block
	JMP      done

first:
	FIRST(AX)
	VMOVDQU8.Z (SI), K1, Z17
	VPCMPEQB   Z17, Z16, K1, K2
	KMOVQ      K2, DX
	XORL       AX, AX

done:
	LZCNTQ DX, DX // 64 if there is none, which gives -1
	ADDQ   $63, AX
	SUBQ   DX, AX
	MOVQ   AX, ret+32(FP)
	RET

#define COUNT(k) \
	KMOVQ   k, DX;  \
	POPCNTQ DX, DX; \
	ADDQ    DX, AX

// func countByteAVX512(b []byte, c byte) int
TEXT ·countByteAVX512(SB), NOSPLIT, $0-40
	MOVQ         b_base+0(FP), SI
	MOVQ         b_len+8(FP), CX  // bytes left
	VPBROADCASTB c+24(FP), Z16
	XORL         AX, AX           // count

four:
	CMPQ     CX, $256
	JB       few
	VPCMPEQB (SI), Z16, K2
	VPCMPEQB 64(SI), Z16, K3
	VPCMPEQB 128(SI), Z16, K4
	VPCMPEQB 192(SI), Z16, K5
	COUNT(K2)
	COUNT(K3)
	COUNT(K4)
	COUNT(K5)
	ADDQ     $256, SI
	SUBQ     $256, CX
	JMP      four

few:
	CMPQ     CX, $64
	JBE      last
	VPCMPEQB (SI), Z16, K2
	COUNT(K2)
	ADDQ     $64, SI
	SUBQ     $64, CX
	JMP      few

last:
	FIRST(CX)
	VMOVDQU8.Z (SI), K1, Z17
	VPCMPEQB   Z17, Z16, K1, K2
	COUNT(K2)
	MOVQ       AX, ret+32(FP)
	RET

// NEEDLE loads a Probe: where its bytes start, its Byte and its Ignore.
#define NEEDLE(i, base, want, ignore) \
	MOVBLZX      (i*Probe__size+Probe_Offset)(BX), base;   \
	ADDQ         SI, base;                                 \
	VPBROADCASTB (i*Probe__size+Probe_Byte)(BX), want;     \
	VPBROADCASTB (i*Probe__size+Probe_Ignore)(BX), ignore

// DIFFER leaves zero in the lanes of Z22 where Z22, Z23 and Z24 all satisfy their probes.
#define DIFFER \
	VPTERNLOGD $0x56, Z16, Z17, Z22; \ // (text | ignore) ^ want
	VPTERNLOGD $0x56, Z18, Z19, Z23; \
	VPTERNLOGD $0x56, Z20, Z21, Z24; \
	VPTERNLOGD $0xFE, Z24, Z23, Z22

// func needleAVX512(n *Needle, text *byte, positions int) int
TEXT ·needleAVX512(SB), NOSPLIT, $0-32
	MOVQ n+0(FP), BX
	MOVQ text+8(FP), SI
	MOVQ positions+16(FP), CX
	NEEDLE(0, R8, Z16, Z17)
	NEEDLE(1, R9, Z18, Z19)
	NEEDLE(2, R10, Z20, Z21)
	XORL AX, AX
	SUBQ $64, CX              // the start of the last whole block
	JLT  last
	MOVQ R8, DI               // the first step is short, and aligns the first probe
	ORQ  $-64, DI

block:
	PREFETCHT0 AHEAD(R8)(AX*1)
	VMOVDQU64  (R8)(AX*1), Z22
	VMOVDQU64  (R9)(AX*1), Z23
	VMOVDQU64  (R10)(AX*1), Z24
	DIFFER
	VPTESTNMB  Z22, Z22, K2
	KORTESTQ   K2, K2
	JNZ        found
	SUBQ       DI, AX
	MOVQ       $-64, DI
	CMPQ       AX, CX
	JLE        block

last:
	ADDQ       $64, CX
	SUBQ       AX, CX
	FIRST(CX)
	VMOVDQU8.Z (R8)(AX*1), K1, Z22
	VMOVDQU8.Z (R9)(AX*1), K1, Z23
	VMOVDQU8.Z (R10)(AX*1), K1, Z24
	DIFFER
	VPTESTNMB  Z22, Z22, K1, K2
	KORTESTQ   K2, K2
	JNZ        found
	MOVQ       $-1, ret+24(FP)
	RET

found:
	KMOVQ  K2, DX
	TZCNTQ DX, DX
	ADDQ   DX, AX
	MOVQ   AX, ret+24(FP)
	RET

// TEDDY loads a probe: where its bytes start, and its two tables.
#define TEDDY(i, base, low, high) \
	MOVQ      (Teddy_offsets+8*i)(BX), base;    \
	ADDQ      SI, base;                         \
	VMOVDQU64 (Teddy_sixes+128*i)(BX), low;     \
	VMOVDQU64 (Teddy_sixes+128*i+64)(BX), high

// LOOKUP sets Z29 and Z30 to the buckets that each table gives the bytes in Z29.
#define LOOKUP(low, high) \
	VPSRLW $2, Z29, Z30;   \
	VPERMB low, Z29, Z29;  \
	VPERMB high, Z30, Z30

#define WHOLE(base) VMOVDQU64 (base)(AX*1), Z29
#define PART(base) VMOVDQU8.Z (base)(AX*1), K1, Z29

// NARROW drops from Z28 the buckets that one more probe rules out.
#define NARROW(LOAD, base, low, high) \
	LOAD(base);                      \
	LOOKUP(low, high);               \
	VPTERNLOGD $0x80, Z30, Z29, Z28

// PROBES sets Z28 to the buckets that pass the first DI probes, and goes on at done.
#define PROBES(LOAD, done) \
	LOAD(R8);                    \
	LOOKUP(Z16, Z17);            \
	VPANDQ Z29, Z30, Z28;        \
	CMPL   DI, $2;               \
	JB     done;                 \
	NARROW(LOAD, R9, Z18, Z19);  \
	JEQ    done;                 \
	NARROW(LOAD, R10, Z20, Z21); \
	CMPL   DI, $4;               \
	JB     done;                 \
	NARROW(LOAD, R11, Z22, Z23); \
	JEQ    done;                 \
	NARROW(LOAD, R12, Z24, Z25); \
	CMPL   DI, $6;               \
	JB     done;                 \
	NARROW(LOAD, R13, Z26, Z27)

#define LOW(LOAD, base, low) \
	LOAD(base);           \
	VPERMB low, Z29, Z29

// COARSE_PROBES is PROBES by the low tables alone.
#define COARSE_PROBES(LOAD, done) \
	LOAD(R8);                        \
	VPERMB     Z16, Z29, Z28;        \
	CMPL       DI, $2;               \
	JB         done;                 \
	LOW(LOAD, R9, Z18);              \
	VPANDQ     Z29, Z28, Z28;        \
	JEQ        done;                 \
	LOW(LOAD, R10, Z20);             \
	VPANDQ     Z29, Z28, Z28;        \
	CMPL       DI, $4;               \
	JB         done;                 \
	LOW(LOAD, R11, Z22);             \
	VPANDQ     Z29, Z28, Z28;        \
	JEQ        done;                 \
	LOW(LOAD, R12, Z24);             \
	VPANDQ     Z29, Z28, Z28;        \
	CMPL       DI, $6;               \
	JB         done;                 \
	LOW(LOAD, R13, Z26);             \
	VPANDQ     Z29, Z28, Z28

// SIFT sets AX to the first of CX positions from SI that TEST passes for the Teddy at BX, or to -1.
#define SIFT(TEST) \
	MOVQ       Teddy_probes(BX), DI; \
	TEDDY(0, R8, Z16, Z17);          \
	TEDDY(1, R9, Z18, Z19);          \
	TEDDY(2, R10, Z20, Z21);         \
	CMPL       DI, $4;               \
	JB         loaded;               \
	TEDDY(3, R11, Z22, Z23);         \
	TEDDY(4, R12, Z24, Z25);         \
	TEDDY(5, R13, Z26, Z27);         \
loaded:                              \
	XORL       AX, AX;               \
	SUBQ       $64, CX;              \ // the start of the last whole block
	JLT        last;                 \
	MOVQ       R8, BX;               \ // the first step is short, and aligns the first probe
	ORQ        $-64, BX;             \
block:                               \
	PREFETCHT0 AHEAD(R8)(AX*1);      \
	TEST(WHOLE, test);               \
test:                                \
	VPTESTMB   Z28, Z28, K2;         \
	KORTESTQ   K2, K2;               \
	JNZ        found;                \
	SUBQ       BX, AX;               \
	MOVQ       $-64, BX;             \
	CMPQ       AX, CX;               \
	JLE        block;                \
last:                                \
	ADDQ       $64, CX;              \
	SUBQ       AX, CX;               \
	FIRST(CX);                       \
	TEST(PART, testLast);            \
testLast:                            \
	VPTESTMB   Z28, Z28, K1, K2;     \
	KORTESTQ   K2, K2;               \
	JNZ        found;                \
	MOVQ       $-65, AX;             \ // an empty mask counts as 64
found:                               \
	KMOVQ      K2, DX;               \
	TZCNTQ     DX, DX;               \
	ADDQ       DX, AX

// func teddyAVX512(s *Teddy, text *byte, positions int) int
TEXT ·teddyAVX512(SB), NOSPLIT, $0-32
	MOVQ s+0(FP), BX
	MOVQ text+8(FP), SI
	MOVQ positions+16(FP), CX
	SIFT(PROBES)
	MOVQ AX, ret+24(FP)
	RET

// func coarseTeddyAVX512(s *Teddy, text *byte, positions int) int
TEXT ·coarseTeddyAVX512(SB), NOSPLIT, $0-32
	MOVQ s+0(FP), BX
	MOVQ text+8(FP), SI
	MOVQ positions+16(FP), CX
	SIFT(COARSE_PROBES)
	MOVQ AX, ret+24(FP)
	RET

// func classifyAVX512(dst []uint64, text *byte, set *[4]uint64) bool
TEXT ·classifyAVX512(SB), NOSPLIT, $0-41
	MOVQ            dst_base+0(FP), DI
	MOVQ            dst_len+8(FP), CX
	MOVQ            text+24(FP), SI
	MOVQ            set+32(FP), BX
	VBROADCASTI64X4 (BX), Z16                // twice, as the shift leaves a stray sixth bit
	MOVQ            $0x8040201008040201, AX
	VPBROADCASTQ    AX, Z17                  // a byte's bit, by its low three
	VPXORQ          Z18, Z18, Z18            // OR of the text

block:
	PREFETCHT0 AHEAD(SI)
	VMOVDQU64  (SI), Z19
	VPORQ      Z19, Z18, Z18
	VPSRLW     $3, Z19, Z20
	VPERMB     Z17, Z19, Z19
	VPERMB     Z16, Z20, Z20
	VPTESTMB   Z19, Z20, K1
	KMOVQ      K1, (DI)
	ADDQ       $64, SI
	ADDQ       $8, DI
	DECQ       CX
	JNZ        block
	VPMOVB2M   Z18, K1
	KORTESTQ   K1, K1
	SETNE      ret+40(FP)
	RET

// func membersAVX512(text []byte, set *[4]uint64) uint64
TEXT ·membersAVX512(SB), NOSPLIT, $0-40
	MOVQ            text_base+0(FP), SI
	MOVQ            text_len+8(FP), CX
	MOVQ            set+24(FP), BX
	VBROADCASTI64X4 (BX), Z16
	MOVQ            $0x8040201008040201, AX
	VPBROADCASTQ    AX, Z17
	FIRST(CX)
	VMOVDQU8.Z      (SI), K1, Z19
	VPSRLW          $3, Z19, Z20
	VPERMB          Z17, Z19, Z19
	VPERMB          Z16, Z20, Z20
	VPTESTMB        Z19, Z20, K1, K1
	KMOVQ           K1, ret+32(FP)
	RET

// offsets holds the numbers from 0 to 63.
DATA offsets<>+0(SB)/8, $0x0706050403020100
DATA offsets<>+8(SB)/8, $0x0F0E0D0C0B0A0908
DATA offsets<>+16(SB)/8, $0x1716151413121110
DATA offsets<>+24(SB)/8, $0x1F1E1D1C1B1A1918
DATA offsets<>+32(SB)/8, $0x2726252423222120
DATA offsets<>+40(SB)/8, $0x2F2E2D2C2B2A2928
DATA offsets<>+48(SB)/8, $0x3736353433323130
DATA offsets<>+56(SB)/8, $0x3F3E3D3C3B3A3938
GLOBL offsets<>(SB), RODATA|NOPTR, $64

#define SPLAT(value, z) \
	MOVL         $value, AX; \
	VPBROADCASTD AX, z

// func gramsAVX512(set *Grams, text []byte, marks uint64) uint64
TEXT ·gramsAVX512(SB), NOSPLIT, $0-48
	MOVQ          set+0(FP), BX
	MOVQ          text_base+8(FP), SI
	MOVQ          text_len+16(FP), CX
	MOVQ          marks+32(FP), R8
	MOVQ          Grams_bits(BX), DI
	FIRST(CX)
	VMOVDQU8.Z    (SI), K1, Z16
	VPORD.BCST    Grams_ignore(BX), Z16, Z16
	KMOVQ         R8, K2
	VMOVDQU64     offsets<>(SB), Z17
	VPCOMPRESSB   Z17, K2, Z17               // the marked positions
	SPLAT(0x01010101, Z18)
	SPLAT(0x03020100, Z19)
	SPLAT(0x04040404, Z20)
	SPLAT(const_lowFactor, Z21)
	SPLAT(const_highFactor, Z22)
	SPLAT(1, Z23)
	POPCNTQ       R8, R10
	XORL          R9, R9                     // a bit for each of them
	XORL          CX, CX                     // how many are done

batch:
	VPMOVZXBD    X17, Z24
	VALIGND      $4, Z17, Z17, Z17
	VPMULLD      Z18, Z24, Z24
	VPADDD       Z19, Z24, Z24                // where each gram's halves lie
	VPADDD       Z20, Z24, Z25
	VPERMB       Z16, Z24, Z24
	VPERMB       Z16, Z25, Z25
	VPANDD.BCST  Grams_keep(BX), Z24, Z24
	VPANDD.BCST  (Grams_keep+4)(BX), Z25, Z25
	VPMULLD      Z21, Z24, Z24
	VPMULLD      Z22, Z25, Z25
	VPADDD       Z25, Z24, Z24
	VPSRLVD.BCST Grams_shift(BX), Z24, Z24
	VPSRLD       $5, Z24, Z25
	KXNORW       K0, K0, K1
	VPXORD       Z26, Z26, Z26
	VPGATHERDD   (DI)(Z25*4), K1, Z26
	VPRORVD      Z24, Z26, Z26
	VPTESTMD     Z23, Z26, K1
	KMOVW        K1, AX
	SHLXQ        CX, AX, AX
	ORQ          AX, R9
	ADDL         $16, CX
	CMPL         CX, R10
	JB           batch
	PDEPQ        R8, R9, R9
	MOVQ         R9, ret+40(FP)
	RET

// SHIFTED loads eight words of a stream into out, moved on by count. before holds the eight before them.
#define SHIFTED(base, count, before, out) \
	VMOVDQU64 (base)(AX*8), out;    \
	VALIGNQ   $7, before, out, Z23; \
	VMOVDQA64 out, before;          \
	VPSHLDVQ  count, Z23, out

#define COMBINE(loop, OP) \
loop:                            \
	SHIFTED(R8, Z16, Z17, Z21);  \
	SHIFTED(R9, Z18, Z19, Z22);  \
	OP        Z21, Z22, Z21;     \
	VMOVDQU64 Z21, (DI)(AX*8);   \
	VPORQ     Z21, Z20, Z20;     \
	ADDQ      $8, AX;            \
	CMPQ      AX, CX;            \
	JLT       loop;              \
	JMP       done

// func combineAVX512(dst []uint64, logic Logic, a *uint64, aShift uint, b *uint64, bShift uint) bool
TEXT ·combineAVX512(SB), NOSPLIT, $0-65
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         logic+24(FP), DX
	MOVQ         a+32(FP), R8
	MOVQ         b+48(FP), R9
	VPBROADCASTQ aShift+40(FP), Z16
	VPBROADCASTQ (R8), Z17
	VPBROADCASTQ bShift+56(FP), Z18
	VPBROADCASTQ (R9), Z19
	VPXORQ       Z20, Z20, Z20      // OR of the result
	MOVL         $1, AX
	CMPL         DX, $const_Or
	JEQ          or
	CMPL         DX, $const_Xor
	JEQ          xor
	JHI          andNot
	COMBINE(and, VPANDQ)
	COMBINE(or, VPORQ)
	COMBINE(xor, VPXORQ)
	COMBINE(andNot, VPANDNQ)

done:
	VPTESTMQ Z20, Z20, K1
	KORTESTW K1, K1
	SETNE    ret+64(FP)
	RET

// func spreadAVX512(dst []uint64, marks, through *uint64)
// It adds eight words at once, and passes their carries on by one more addition, of masks.
TEXT ·spreadAVX512(SB), NOSPLIT, $0-40
	MOVQ       dst_base+0(FP), DI
	MOVQ       dst_len+8(FP), CX
	MOVQ       marks+24(FP), R8
	MOVQ       through+32(FP), R9
	VPTERNLOGD $0xFF, Z16, Z16, Z16
	XORL       DX, DX               // the carry into these words
	MOVL       $1, AX

block:
	VMOVDQU64  (R8)(AX*8), Z17
	VMOVDQU64  (R9)(AX*8), Z18
	VPANDQ     Z17, Z18, Z19
	VPADDQ     Z18, Z19, Z19
	VPCMPUQ    $1, Z18, Z19, K1     // the words that make a carry
	VPCMPEQQ   Z16, Z19, K2         // and those that pass one on
	KMOVW      K1, BX
	KMOVW      K2, SI
	LEAL       (SI)(BX*2), BX
	ADDL       BX, DX
	XORL       DX, SI
	SHRL       $8, DX
	KMOVW      SI, K1
	VPSUBQ     Z16, Z19, K1, Z19
	VPTERNLOGQ $0xBE, Z17, Z18, Z19 // sum ^ through | marks
	VMOVDQU64  Z19, (DI)(AX*8)
	ADDQ       $8, AX
	CMPQ       AX, CX
	JLT        block
	RET
