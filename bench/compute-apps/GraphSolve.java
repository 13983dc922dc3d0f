// JGraphT finding flows, matchings, routes and colourings: algorithms over small collections behind interfaces.
// packages: libjgrapht-java
// jars: jgrapht-core.jar jheaps.jar
import java.util.Random;
import java.util.function.LongSupplier;
import org.jgrapht.Graph;
import org.jgrapht.alg.color.SaturationDegreeColoring;
import org.jgrapht.alg.flow.PushRelabelMFImpl;
import org.jgrapht.alg.matching.SparseEdmondsMaximumCardinalityMatching;
import org.jgrapht.alg.matching.blossom.v5.KolmogorovWeightedPerfectMatching;
import org.jgrapht.alg.shortestpath.DijkstraShortestPath;
import org.jgrapht.alg.spanning.KruskalMinimumSpanningTree;
import org.jgrapht.graph.DefaultWeightedEdge;
import org.jgrapht.graph.SimpleWeightedGraph;
import org.jgrapht.util.SupplierUtil;

public final class GraphSolve implements LongSupplier {
    private static final int TOWNS = 1500;
    private static final int ROADS = 7000;

    private final Graph<Integer, DefaultWeightedEdge> map =
        new SimpleWeightedGraph<>(SupplierUtil.createIntegerSupplier(), DefaultWeightedEdge::new);

    public GraphSolve() {
        Random random = new Random(202);
        for (int town = 0; town < TOWNS; town++) {
            map.addVertex();
        }
        for (int road = 0; road < ROADS; road++) {
            int from = road % TOWNS;
            int to = (from + 1 + (road < TOWNS ? 0 : random.nextInt(90))) % TOWNS;
            DefaultWeightedEdge edge = map.addEdge(from, to);
            if (edge != null) {
                map.setEdgeWeight(edge, 1 + random.nextInt(500));
            }
        }
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int from = 0; from < 10; from++) {
            sum = sum * 31 + (long) new DijkstraShortestPath<>(map).getPathWeight(from * 7, TOWNS / 2 + from);
        }
        PushRelabelMFImpl<Integer, DefaultWeightedEdge> flows = new PushRelabelMFImpl<>(map);
        for (int from = 0; from < 3; from++) {
            sum = sum * 31 + (long) flows.calculateMaximumFlow(from * 11, TOWNS / 3 + from);
        }
        sum = sum * 31 + (long) new KolmogorovWeightedPerfectMatching<>(map).getMatching().getWeight();
        sum = sum * 31 + new SparseEdmondsMaximumCardinalityMatching<>(map).getMatching().getEdges().size();
        sum = sum * 31 + (long) new KruskalMinimumSpanningTree<>(map).getSpanningTree().getWeight();
        return sum * 31 + new SaturationDegreeColoring<>(map).getColoring().getNumberColors();
    }
}
