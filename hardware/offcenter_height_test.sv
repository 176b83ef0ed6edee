// The end of a trial of the Ziggurat and of rejection: is a point of a rectangle under the curve?
//
// The columns 0, 1, 2, 3, 4, ... of a rectangle stand for the integers 0, -1, 1, -2, 2, ... The point's height
// is compared with the curve's one digit at a time. After a tie the next word gives one more digit and nothing
// else, so a word's use depends only on the words before it, never on when it came.
module offcenter_height_test #(
    parameter int COLUMN_BITS = 7,
    parameter int POSITION_BITS = 10,
    parameter int DIGIT_BITS = 134,
    parameter int DIGITS = 1,  // with more, time shows the sample
    localparam int MAGNITUDE_BITS = COLUMN_BITS - 1,
    localparam int ADDRESS_BITS = $clog2(DIGITS) + MAGNITUDE_BITS
) (
    input logic clock,
    input logic reset,

    input  logic                                 trial_valid,
    output logic                                 trial_ready,
    input  logic [COLUMN_BITS+POSITION_BITS-1:0] product,  // a uniform position times the rectangle's width
    input  logic [              COLUMN_BITS-1:0] spare,    // 2^POSITION_BITS mod that width
    input  logic [              COLUMN_BITS-1:0] inner,    // the columns that lie wholly under the curve
    input  logic [               DIGIT_BITS-1:0] digit,

    output logic                    heights_read,
    output logic [ADDRESS_BITS-1:0] heights_address,
    input  logic [  DIGIT_BITS-1:0] heights_entry,

    output logic                   sample_valid,
    input  logic                   sample_ready,
    output logic [COLUMN_BITS-1:0] sample
);
  localparam int DEPTH_BITS = DIGITS > 1 ? $clog2(DIGITS) : 1;

  logic [COLUMN_BITS-1:0] column;
  logic [POSITION_BITS-1:0] remainder;
  assign {column, remainder} = product;

  // The trial whose digit is being compared. It stays here through a tie, however long the next word takes.
  logic fresh, counts, covered, negative;
  logic [MAGNITUDE_BITS-1:0] magnitude, next_magnitude;
  logic [DEPTH_BITS-1:0] depth, next_depth;
  logic [DIGIT_BITS-1:0] height;

  logic tied;
  assign tied = counts && !covered && height == heights_entry && depth != DEPTH_BITS'(DIGITS - 1);
  assign next_magnitude = tied ? magnitude : column[COLUMN_BITS-1:1] + MAGNITUDE_BITS'(column[0]);
  assign next_depth = DIGITS > 1 && tied ? depth + 1'b1 : '0;

  assign trial_ready = !sample_valid || sample_ready;
  assign heights_read = trial_valid && trial_ready;
  assign heights_address = ADDRESS_BITS'({next_depth, next_magnitude});

  always_ff @(posedge clock) begin
    if (heights_read) begin
      height <= digit;
      magnitude <= next_magnitude;
      depth <= next_depth;
      if (!tied) begin
        // Lemire's rule: without the spare remainders, every column has equally many positions.
        counts <= remainder >= POSITION_BITS'(spare);
        covered <= column < inner;
        negative <= column[0];
      end
    end
    if (trial_ready) begin
      fresh <= trial_valid;
      sample_valid <= fresh && counts && (covered || height < heights_entry);
      sample <= negative ? -{1'b0, magnitude} : {1'b0, magnitude};
    end
    if (reset) {fresh, counts, sample_valid} <= '0;
  end
endmodule
