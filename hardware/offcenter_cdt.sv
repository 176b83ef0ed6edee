// Inversion of the cdf, around a new center for each draw. The words are the digits of a uniform p, and the
// first one mostly decides the draw, so time shows the sample and the center. offcenter_strict_cdt.sv hides
// them. docs/internals/hardware.md describes the tables.
//
// The tables hold the lower half of the cdf; for p >= 1/2 the digits and the center are mirrored. Entry j is
// the cdf at (j + 1) / 2^FRACTION_BITS + 1/2 below the center, so a center's row is every 2^FRACTION_BITS-th
// entry. The sample is the integer nearest the center, moved outward once for each entry of the row above p.
module offcenter_cdt #(
    parameter int INTEGER_BITS = 16,
    parameter int FRACTION_BITS = 8,
    parameter int SAMPLE_BITS = 17,
    parameter int INDEX_BITS = 14,
    parameter int ADDRESS_BITS = 17,
    parameter int DIGIT_BITS = 8,
    parameter int PLANES = 16,  // one for each digit of the entries after the first
    parameter logic [32*PLANES-1:0] PLANE_SIZES = '0  // the first plane's is rightmost
) (
    input logic clock,
    input logic reset,

    input  logic                  random_valid,
    output logic                  random_ready,
    input  logic [DIGIT_BITS-1:0] random,

    input  logic                                  center_valid,
    output logic                                  center_ready,
    input  logic [INTEGER_BITS+FRACTION_BITS-1:0] center,

    output logic                              lookup_read,
    output logic [            DIGIT_BITS-2:0] lookup_address,
    input  logic [INDEX_BITS+FRACTION_BITS:0] lookup_entry,

    output logic                    digits_read,
    output logic [ADDRESS_BITS-1:0] digits_address,
    input  logic [    DIGIT_BITS:0] digits_entry,

    output logic                   sample_valid,
    input  logic                   sample_ready,
    output logic [SAMPLE_BITS-1:0] sample
);
  localparam int SUM_BITS = SAMPLE_BITS + FRACTION_BITS;
  localparam int PLANE_BITS = $clog2(PLANES);

  // The next word and the next center wait here. Every word is looked up, in case it starts a draw.
  logic word_held, center_held;
  logic [DIGIT_BITS-1:0] word;
  logic [SUM_BITS-1:0] center_plus_half;
  assign lookup_read = random_ready;
  assign lookup_address = random[DIGIT_BITS-1] ? ~random[DIGIT_BITS-2:0] : random[DIGIT_BITS-2:0];

  // The entries before `first` are above p, and the `span` from there on start with p's first digit. The
  // row's next entry comes `gap` after `first`; if that is outside the span, the draw is decided.
  logic upper;
  logic [INDEX_BITS-1:0] first;
  logic [FRACTION_BITS:0] span;
  logic [SUM_BITS-1:0] sum;
  logic [FRACTION_BITS-1:0] gap;
  logic decided;
  assign upper = word[DIGIT_BITS-1];
  assign {first, span} = lookup_entry;
  assign sum = center_plus_half + (upper ? SUM_BITS'(first) : ~(SUM_BITS'(first)));
  assign gap = upper ? ~sum[FRACTION_BITS-1:0] : sum[FRACTION_BITS-1:0];
  assign decided = {1'b0, gap} >= span;

  // Otherwise the row is searched, in steps of three cycles. The entry at hand always agrees with p in all
  // earlier digits, and `shared` says whether the row's next one does too. So no digit of p is needed twice.
  logic reading, comparing, stepping;
  logic mirrored, below, equal, shared;
  logic [PLANE_BITS-1:0] plane;
  logic [DIGIT_BITS-1:0] digit;
  logic start, outward, deeper;
  assign digit = mirrored ? ~word : word;
  assign digits_read = reading;
  assign start = word_held && center_held && !(reading || comparing || stepping) &&
      (!sample_valid || sample_ready);
  assign outward = below && shared;
  assign deeper = equal && plane != PLANE_BITS'(PLANES - 1);

  assign random_ready = !reset && (!word_held || start || (stepping && !outward));
  assign center_ready = !reset && (!center_held || start);

  always_ff @(posedge clock) begin
    if (random_ready) {word_held, word} <= {random_valid, random};
    if (center_ready) begin
      center_held <= center_valid;
      center_plus_half <= {{(SAMPLE_BITS - INTEGER_BITS) {center[INTEGER_BITS+FRACTION_BITS-1]}}, center} +
          (SUM_BITS'(1) << (FRACTION_BITS - 1));
    end

    reading <= (start && !decided) || (stepping && (outward || deeper));
    comparing <= reading || (comparing && !word_held);
    stepping <= comparing && word_held;
    sample_valid <= (sample_valid && !sample_ready) || (start && decided) || (stepping && !outward && !deeper);

    below <= digit < digits_entry[DIGIT_BITS-1:0];
    equal <= digit == digits_entry[DIGIT_BITS-1:0];
    shared <= digits_entry[DIGIT_BITS];

    if (stepping) begin
      if (below) sample <= sample + {{(SAMPLE_BITS - 1) {!mirrored}}, 1'b1};
      else plane <= plane + 1'b1;
      digits_address <= digits_address +
          (below ? ADDRESS_BITS'(1 << FRACTION_BITS) : PLANE_SIZES[32*plane+:ADDRESS_BITS]);
    end else if (start) begin
      sample <= sum[SUM_BITS-1:FRACTION_BITS];
      mirrored <= upper;
      plane <= '0;
      digits_address <= ADDRESS_BITS'(first) + ADDRESS_BITS'(gap);
    end

    if (reset) {word_held, center_held, reading, comparing, stepping, sample_valid} <= '0;
  end
endmodule
