// Inversion of the cdf, around a new center in every cycle. A word is the whole of a uniform p, and every draw
// takes the same steps. docs/internals/hardware.md describes the tables.
//
// The entries are those of offcenter_cdt.sv: the sample is the integer nearest the center, moved outward once
// for each entry of the center's row above p. A binary search counts those, one bit at each level. Each level
// has a table of its own, with the entries that it can ask for.
module offcenter_strict_cdt #(
    parameter int INTEGER_BITS = 16,
    parameter int FRACTION_BITS = 8,
    parameter int SAMPLE_BITS = 17,
    parameter int ENTRY_BITS = 135,
    parameter int ROW_LENGTH = 45,
    localparam int LEVELS = $clog2(ROW_LENGTH + 1),
    // Level i has an address of FRACTION_BITS + i bits.
    localparam int ADDRESS_BITS = LEVELS * FRACTION_BITS + LEVELS * (LEVELS - 1) / 2
) (
    input logic clock,
    input logic reset,

    input  logic                random_valid,
    output logic                random_ready,
    input  logic [ENTRY_BITS:0] random,

    input  logic                                  center_valid,
    output logic                                  center_ready,
    input  logic [INTEGER_BITS+FRACTION_BITS-1:0] center,

    // Level 0 is rightmost.
    output logic [           LEVELS-1:0] levels_read,
    output logic [     ADDRESS_BITS-1:0] levels_address,
    input  logic [LEVELS*ENTRY_BITS-1:0] levels_entry,

    output logic                   sample_valid,
    input  logic                   sample_ready,
    output logic [SAMPLE_BITS-1:0] sample
);
  localparam int SUM_BITS = SAMPLE_BITS + FRACTION_BITS;

  // The next word and the next center wait here. No handshake depends on the value of either.
  logic word_held, center_held, advance, start;
  logic [ENTRY_BITS:0] word;
  logic [SUM_BITS-1:0] center_plus_half;
  logic [LEVELS-1:0] busy;
  assign advance = !sample_valid || sample_ready;
  assign start = word_held && center_held && advance;
  assign random_ready = !reset && (!word_held || start);
  assign center_ready = !reset && (!center_held || start);
  assign levels_read = {LEVELS{advance}};

  // For p >= 1/2 the word and the center are mirrored.
  logic upper;
  logic [SUM_BITS-1:0] sum;
  assign upper = word[ENTRY_BITS];
  assign sum = center_plus_half - {{(SUM_BITS - 1) {1'b0}}, !upper};

  for (genvar i = 0; i < LEVELS; i++) begin : level
    localparam int BIT = LEVELS - 1 - i;

    // Of the draw that comes in.
    logic [FRACTION_BITS-1:0] row;
    logic [LEVELS-1:0] next_count;
    assign levels_address[i*FRACTION_BITS+i*(i-1)/2+:FRACTION_BITS+i] =
        (FRACTION_BITS + i)'({next_count >> (BIT + 1), row});

    // Of the draw whose entry has been read. Past the end of a row, that entry is anything.
    logic mirrored, above;
    logic [ENTRY_BITS-1:0] p;
    logic [SAMPLE_BITS-1:0] nearest;
    logic [LEVELS-1:0] count, guess, found;
    assign guess = count | LEVELS'(1 << BIT);
    assign above = 32'(guess) <= ROW_LENGTH && p < levels_entry[i*ENTRY_BITS+:ENTRY_BITS];
    assign found = above ? guess : count;

    always_ff @(posedge clock) if (advance) count <= next_count;
    if (i == 0) begin : from_ports
      assign row = sum[FRACTION_BITS-1:0] ^ {FRACTION_BITS{upper}};
      assign next_count = '0;
      always_ff @(posedge clock) begin
        if (advance) begin
          {mirrored, nearest} <= {upper, sum[SUM_BITS-1:FRACTION_BITS]};
          p <= word[ENTRY_BITS-1:0] ^ {ENTRY_BITS{upper}};
        end
      end
    end else begin : from_last_level
      assign next_count = level[i-1].found;
      always_ff @(posedge clock) begin
        if (advance) begin
          {mirrored, nearest} <= {level[i-1].mirrored, level[i-1].nearest};
          {row, p} <= {level[i-1].row, level[i-1].p};
        end
      end
    end
  end

  logic [SAMPLE_BITS-1:0] steps;
  assign steps = SAMPLE_BITS'(level[LEVELS-1].found);

  always_ff @(posedge clock) begin
    if (random_ready) {word_held, word} <= {random_valid, random};
    if (center_ready) begin
      center_held <= center_valid;
      center_plus_half <= {{(SAMPLE_BITS - INTEGER_BITS) {center[INTEGER_BITS+FRACTION_BITS-1]}}, center} +
          (SUM_BITS'(1) << (FRACTION_BITS - 1));
    end
    if (advance) begin
      {sample_valid, busy} <= {busy, start};
      sample <= level[LEVELS-1].nearest + (level[LEVELS-1].mirrored ? steps : -steps);
    end
    if (reset) {word_held, center_held, busy, sample_valid} <= '0;
  end
endmodule
