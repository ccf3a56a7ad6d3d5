package io.hyperslab.spark.read;

import io.hyperslab.pack.Region;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * What a query's conditions say of one column alone. Spark's own interpreter decides, so any
 * function of a coordinate serves, and means what it means in the query. Spark still filters the
 * rows, so to keep too much is only slow.
 */
final class AxisFilter {
  private static final int PIECE = 1 << 16;

  private final BasePredicate predicate;
  private final Grid.Field field;
  private final GenericInternalRow row = new GenericInternalRow(1);
  private final OnHeapColumnVector values;
  private long pieceStart = -1;

  private AxisFilter(Expression condition, Grid.Field field) {
    predicate = Predicate.createInterpreted(bound(condition));
    predicate.initialize(0);
    this.field = field;
    values = new OnHeapColumnVector(1, field.column().type());
  }

  /** Makes the column the only one of a row. */
  private static Expression bound(Expression expression) {
    return expression instanceof Attribute
        ? new BoundReference(0, expression.dataType(), true)
        : expression.mapChildren(AxisFilter::bound);
  }

  /** Returns the filter for a column, or null if the conditions allow it any value. */
  static @Nullable AxisFilter of(List<Expression> conditions, Grid.Field field) {
    Expression all = null;
    for (Expression condition : conditions) {
      all = both(all, implied(condition, field.spark().name()));
    }
    return all == null ? null : new AxisFilter(all, field);
  }

  private static @Nullable Expression implied(Expression condition, String column) {
    Seq<Attribute> inputs = condition.references().toSeq();
    if (inputs.size() == 1 && inputs.head().name().equalsIgnoreCase(column)) {
      return condition.deterministic() ? condition : null;
    }
    if (condition instanceof And and) {
      return both(implied(and.left(), column), implied(and.right(), column));
    }
    if (condition instanceof Or or) {
      Expression left = implied(or.left(), column);
      Expression right = implied(or.right(), column);
      return left == null || right == null ? null : new Or(left, right);
    }
    return null;
  }

  private static @Nullable Expression both(@Nullable Expression left, @Nullable Expression right) {
    return left == null ? right : right == null ? left : new And(left, right);
  }

  /** Tells whether rows at an index of an axis of some length may pass. */
  boolean keeps(long index, long length) throws IOException {
    long start = index - index % PIECE;
    if (start != pieceStart) {
      int count = (int) Math.min(PIECE, length - start);
      values.reset();
      values.reserve(count);
      field.column().read(Region.at(start).sized(count), values);
      pieceStart = start;
    }
    int at = (int) (index - start);
    row.update(
        0, values.isNullAt(at) ? null : new ColumnarArray(values, at, 1).get(0, values.dataType()));
    try {
      // Files are planned side by side, but a user's function may keep state.
      synchronized (AxisFilter.class) {
        return predicate.eval(row);
      }
    } catch (Exception _) {
      // It needs Python, or it fails on a value from which another condition would have saved it.
      return true;
    }
  }
}
